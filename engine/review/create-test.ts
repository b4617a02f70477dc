import { valueOf } from "../../expression-lang/index.ts";
import type { TestCall } from "../document/project.ts";
import { boundaryOf, waits } from "../kinds/traits.ts";
import { excerpt } from "../../utils/text.ts";
import type { Program } from "../machine/program.ts";
import { traceOf } from "../run/run.ts";
import type { CallState } from "../call/state.ts";
import { playScript } from "./play-script.ts";
import { endingOf, endingWords, variablesOf } from "./run-test.ts";
import type { Expectations, Script } from "./script.ts";
import { writeScript, type Run } from "./write-script.ts";

/** A step that decides nothing and waits for nobody. */
function onlyPassesOn({ ctx, plan }: Program, id: string): boolean {
  const { step, links, callee } = plan.vertex(id);
  return links.length === 1 && !callee && !waits(ctx, step) && !boundaryOf(ctx, step);
}

/** What a call did, as expectations. Its wording is left out, so that lines can be reworded freely. */
function expectationsOf(program: Program, state: CallState): Expectations {
  const steps: Expectations["steps"] = [];
  const set = new Set<string>();
  const tools = new Set<string>();
  const refused = new Set<string>();
  for (const entry of traceOf(state)) {
    if (entry.type === "step" && entry.step !== null) {
      const { step, name } = entry;
      steps.push({ step, name, ...(onlyPassesOn(program, step) && { passes: true }) });
    } else if (entry.type === "variable" && entry.leg === 0) set.add(entry.name);
    else if (entry.type === "tool") tools.add(entry.name);
    else if (entry.type === "result" && entry.outcome === "refused") refused.add(entry.name);
  }
  return {
    steps,
    ending: endingOf(state),
    variables: [...set].map((name) => ({ name, value: valueOf(variablesOf(state), name) })),
    spoken: [],
    tools: [...tools].filter((name) => !refused.has(name)),
  };
}

/** Names a call by its ending and its last decision. */
export function nameOfCall(state: CallState): string {
  let step = "";
  let decision = "";
  for (const entry of traceOf(state)) {
    if (entry.type === "step") step = entry.name;
    // "Busy" means little without its step.
    else if (entry.type === "outside" && entry.by !== "default")
      decision = ` after “${excerpt(entry.label, 40)}” at ${excerpt(step, 40)}`;
    else if (entry.type === "exit" && entry.why !== undefined && entry.exit !== "otherwise")
      decision = ` after “${excerpt(entry.label, 40)}”`;
  }
  return endingWords(endingOf(state)) + decision;
}

/** A key of the call's steps, outside outcomes and final variables. */
function courseOf(state: CallState): string {
  const course = traceOf(state).map((entry) =>
    entry.type === "step" ? entry.step : entry.type === "outside" ? entry.outcome : "",
  );
  return JSON.stringify([course.filter(Boolean), variablesOf(state)]);
}

/** Turns a run into a test call that expects what the run did. */
export function createTest(
  program: Program,
  run: Run,
  { id, name }: { id: string; name?: string },
): TestCall {
  const { script: plain, state } = writeScript(program, run);
  const asTest = (script: Script): CallState => playScript(program, script).state;
  // Sample data can differ in test mode. The script then records the answers that the run got.
  const differs = run.setup.mode !== "test" && courseOf(asTest(plain)) !== courseOf(state);
  const script = differs ? writeScript(program, run, true).script : plain;
  const expect = expectationsOf(program, state);
  if (run.setup.mode !== "test") {
    // A value that depends on the clock or the mode is expected as it is in test mode.
    const inTest = expectationsOf(program, asTest(script));
    if (JSON.stringify(inTest.steps) === JSON.stringify(expect.steps)) expect.variables = inTest.variables;
  }
  return { id, name: name ?? nameOfCall(state), ...script, expect };
}
