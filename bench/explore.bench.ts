import { existsSync, readdirSync, readFileSync } from "node:fs";
import { assign, createMachine, type AnyStateMachine } from "xstate";
import { getShortestPaths } from "xstate/graph";
import type { ProjectContext } from "../engine/kinds/kind.ts";
import { compare } from "../engine/review/compare.ts";
import { explore } from "../engine/review/explore.ts";
import { openFile } from "../formats/open.ts";
import { catalog } from "../nodes/index.ts";
import { rule, contextOf, step, words, type StepDraft } from "../nodes/scripted-call.testing.ts";
import { builtCommand } from "./built.ts";
import { runNode } from "./command.ts";
import { atMost, median, type Row } from "./measure.ts";
import { LARGEST_REAL, REAL_FLOWS } from "./real-flows.ts";

const COUNTERS = ["a", "b", "c", "d", "e", "f"];

/** A chain of questions. Six, within the first `spread` of it, have a retry counter that allows `tries` wrong answers. */
function retryFlow(count: number, tries = 3, spread = 1): ProjectContext {
  const questions = count - 2 - 2 * COUNTERS.length;
  const counted = new Map(
    COUNTERS.map((name, index) => [Math.floor((index * questions * spread) / COUNTERS.length), name]),
  );
  const steps = Array.from({ length: questions }, (_, index): StepDraft[] => {
    const [id, next] = [`ask${index}`, index + 1 < questions ? `ask${index + 1}` : "end"];
    const name = counted.get(index);
    const config = index === 0 ? {} : { instruction: "Ask" };
    const conditions = [words("right"), words("wrong")];
    const ask = step(
      id,
      index === 0 ? "agent" : "conversation",
      config,
      { right: next, wrong: name ? `count ${name}` : id },
      { conditions },
    );
    if (!name) return [ask];
    const enough = { conditions: [rule("enough", `${name} >= ${name === "a" ? tries : 3}`)] };
    return [
      ask,
      step(
        `count ${name}`,
        "update-state",
        { updates: [{ variable: name, value: `${name} + 1` }] },
        { done: `check ${name}` },
      ),
      step(`check ${name}`, "branch", {}, { enough: next, otherwise: id }, enough),
    ];
  });
  const variables = COUNTERS.map((name) => ({ name, type: "number" as const, initial: 0 }));
  return contextOf([...steps.flat(), step("end", "end")], { variables });
}

/** The same flow as one would write it for XState alone: a state for each step and an event for each link. */
function bareMachine({ project }: ProjectContext): AnyStateMachine {
  type Args = { context: Record<string, number> };
  const states = (project.flows[0]?.steps ?? []).map(({ id, links }) => {
    const [role, name = ""] = id.split(" ");
    const actions = assign(({ context }: Args) => ({ [name]: (context[name] ?? 0) + 1 }));
    const guard = ({ context }: Args): boolean => (context[name] ?? 0) >= 3;
    if (role === "count") return [id, { on: { done: { target: links.done, actions } } }];
    if (role === "check") return [id, { on: { check: [{ guard, target: links.enough }, links.otherwise] } }];
    return [id, { on: links }];
  });
  const context = Object.fromEntries(COUNTERS.map((name) => [name, 0]));
  return createMachine({ context, initial: "start", states: Object.fromEntries(states) as never });
}

function milliseconds(task: () => unknown): number {
  const start = performance.now();
  task();
  return performance.now() - start;
}

/** Earlier counters multiply the state space of more of the later steps. */
function againstXStateGraph(spread: number, where: string): Row {
  const ctx = retryFlow(100, 3, spread);
  const ours = milliseconds(() => {
    if (explore(ctx).counts.undecided > 0) throw new Error("The explorer left an exit undecided.");
  });
  const machine = bareMachine(ctx);
  const baseline = milliseconds(() => getShortestPaths(machine));
  const what = `Cover every exit of 100 steps with six retry counters ${where}, against xstate/graph`;
  return {
    what,
    ours,
    baseline,
    unit: "ms",
    ratio: baseline / ours,
    target: "≥ 2 times faster",
    met: baseline / ours >= 2,
  };
}

function comparingGrows(): Row {
  const time = (count: number): number =>
    median([1, 2, 3].map(() => milliseconds(() => compare(retryFlow(count), retryFlow(count, 2)))));
  const [baseline, ours] = [time(100), time(400)];
  return atMost(6, { what: "Compare two versions of 400 steps, against 100", ours, baseline, unit: "ms" });
}

async function undecidedInRealFlows(): Promise<Row> {
  let ours = 0;
  for (const file of readdirSync(REAL_FLOWS)) {
    const opened = await openFile(readFileSync(`${REAL_FLOWS}/${file}`, "utf8"), file);
    if (!opened.ok) throw new Error(`${file}: ${opened.message}`);
    const { counts } = explore({ project: opened.value.project, catalog });
    ours = Math.max(ours, (100 * counts.undecided) / Math.max(1, counts.total));
  }
  return atMost(1, {
    what: "Undecided exits in the worst published Retell flow, against the limit",
    ours,
    baseline: 1,
    unit: "%",
  });
}

async function wholeCommand(): Promise<Row[]> {
  const peak = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";
  const command = ["--import", peak, await builtCommand(), "explore", LARGEST_REAL, "--json"];
  const runs = [await runNode(command), await runNode(command), await runNode(command)];
  const seconds = median(runs.map(({ ms }) => ms / 1000));
  const megabytes = runs.map(({ errors }) => Number(errors) / 1024);
  const what = "callboard explore on the published 485-step flow, against the limit";
  return [
    atMost(1, { what, ours: seconds, baseline: 3, unit: "s" }),
    atMost(1, { what, ours: Math.max(...megabytes), baseline: 1000, unit: "MB" }),
  ];
}

export default async function measure(): Promise<Row[]> {
  const real = existsSync(REAL_FLOWS) ? [...(await wholeCommand()), await undecidedInRealFlows()] : [];
  return [
    ...real,
    comparingGrows(),
    againstXStateGraph(1, "spread evenly"),
    againstXStateGraph(0.25, "near the start"),
  ];
}
