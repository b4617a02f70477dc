import { showValue, valueOf, type Variables } from "../../expression-lang/index.ts";
import { own } from "../../utils/json.ts";
import { findStep } from "../document/lookup.ts";
import type { TestCall } from "../document/project.ts";
import { stepName } from "../kinds/catalog.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import type { Program } from "../machine/program.ts";
import { createRecording, type Recording } from "../run/recording.ts";
import { traceOf } from "../run/run.ts";
import type { CallState } from "../call/state.ts";
import { END_REASONS, type Entry } from "../call/trace.ts";
import { playScript, type Played } from "./play-script.ts";
import type { Expectations } from "./script.ts";

export const STILL_OPEN = "open";

export interface TestFailure {
  message: string;
  /** The first step at which the call differs from what was expected. */
  step: string | null;
  /** How many of the recording's inputs to replay to get there. */
  inputs: number;
}

export interface TestResult {
  id: string;
  name: string;
  passed: boolean;
  /** A difference in the path comes first, as it usually explains the rest. */
  failures: TestFailure[];
  recording: Recording;
  trace: Entry[];
}

/** A failed expectation, at an index in the trace. */
interface Difference {
  message: string;
  at: number;
}

export function endingWords(ending: string): string {
  return ending === STILL_OPEN ? "The call is still going" : (own<string>(END_REASONS, ending) ?? ending);
}

export function endingOf({ context }: CallState): string {
  return context.ending?.reason ?? STILL_OPEN;
}

/** The variables of the caller's own leg. */
export function variablesOf({ context }: CallState): Variables {
  return (context.held ?? context.leg).variables;
}

export function nameOfStep(ctx: ProjectContext, id: string | null): string | undefined {
  const step = id === null ? undefined : findStep(ctx.project, id);
  return step && stepName(ctx.catalog, step);
}

function pathDifference(ctx: ProjectContext, expected: Expectations["steps"], trace: Entry[]): Difference[] {
  const visited = trace.flatMap((entry, at) => (entry.type === "step" ? [{ ...entry, at }] : []));
  let next = 0;
  for (const { step, name: savedName, passes } of expected) {
    const name = nameOfStep(ctx, step);
    if (name === undefined && passes) continue;
    let found = next;
    while (found < visited.length && visited[found]?.step !== step) found++;
    if (found < visited.length) {
      next = found + 1;
      continue;
    }
    const [before, instead] = [visited[next - 1], visited[next]];
    const target =
      name === undefined
        ? `${savedName === undefined ? "a step" : `“${savedName}”`}, which has been deleted`
        : `“${name}”`;
    const went = instead ? `went to “${instead.name}”` : "went no further";
    const message = `${before ? `After “${before.name}” the` : "The"} call ${went}, but it should go to ${target}.`;
    return [{ message, at: instead?.at ?? trace.length }];
  }
  return [];
}

const plainWords = (text: string): string =>
  text.toLowerCase().replaceAll("’", "'").replace(/\s+/g, " ").trim();

function differences(
  ctx: ProjectContext,
  expect: Expectations,
  played: Played,
  trace: Entry[],
): Difference[] {
  const found: Difference[] = [];
  const add = (message: string, at = -1): void =>
    void found.push({ message, at: at < 0 ? trace.length : at });

  for (const step of expect.avoids ?? []) {
    const at = trace.findIndex((entry) => entry.type === "step" && entry.step === step);
    if (at >= 0) add(`The call went to “${nameOfStep(ctx, step)}”, which it should avoid.`, at);
  }
  const ending = endingOf(played.state);
  if (played.unanswered) {
    const name = nameOfStep(ctx, played.state.context.leg.step);
    add(`“${name}” waits for a reply that this test call does not have.`);
  } else if (expect.ending && expect.ending !== ending) {
    add(`The ending should be “${endingWords(expect.ending)}”, but it was “${endingWords(ending)}”.`);
  }
  for (const { name, value } of expect.variables) {
    const actual = valueOf(variablesOf(played.state), name);
    if (name === "" || actual === value) continue;
    const at = trace.findLastIndex((entry) => entry.type === "variable" && entry.name === name);
    add(`${name} should be ${showValue(value)}, but it is ${showValue(actual)}.`, at);
  }
  const lines = trace.flatMap((entry) =>
    entry.type === "said" && entry.who === "agent" ? [plainWords(entry.text)] : [],
  );
  for (const words of expect.spoken) {
    if (words.trim() !== "" && !lines.some((line) => line.includes(plainWords(words))))
      add(`The agent never said “${words}”.`);
  }
  for (const tool of expect.tools) {
    const called = trace.some((entry) => entry.type === "tool" && entry.name === tool);
    const refused = trace.findIndex(
      (entry) => entry.type === "result" && entry.name === tool && entry.outcome === "refused",
    );
    if (refused >= 0) add(`The tool ${tool} could not be called.`, refused);
    else if (tool !== "" && !called) add(`The tool ${tool} was never called.`);
  }
  return [...pathDifference(ctx, expect.steps, trace), ...found.sort((a, b) => a.at - b.at)];
}

export function runTest(program: Program, test: TestCall): TestResult {
  const played = playScript(program, test);
  const trace = traceOf(played.state);
  const failures = differences(program.ctx, test.expect, played, trace).map(({ message, at }) => ({
    message,
    step: (trace[at] ?? trace.at(-1))?.step ?? null,
    inputs: played.traceLengths.filter((length) => length <= at).length,
  }));
  const recording = createRecording(played.setup, played.inputs);
  return {
    id: test.id,
    name: test.name || "Test call",
    passed: failures.length === 0,
    failures,
    recording,
    trace,
  };
}

export function runTests(program: Program): TestResult[] {
  return program.ctx.project.tests.map((test) => runTest(program, test));
}
