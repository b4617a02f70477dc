import { isEqual, isJsonObject, type Json } from "../../../utils/json.ts";
import { allSteps, findStep } from "../../document/lookup.ts";
import type { Condition, Step } from "../../document/project.ts";
import { END_REASONS, type Entry } from "../../call/trace.ts";
import type { ProjectContext } from "../../kinds/kind.ts";
import { usagesOf, variablesReadBy } from "../../kinds/usages.ts";
import { compile, type Program } from "../../machine/program.ts";
import { traceOf } from "../../run/run.ts";
import { nameOfCall } from "../create-test.ts";
import { exitKey, pathTo, runOf, type SearchNode } from "../explore/call-tree.ts";
import { finisher } from "../explore/covering-calls.ts";
import { Explorer } from "../explore/explorer.ts";
import { asksModel, Formulas, rulesOf } from "../formulas.ts";
import { playScript, type Played } from "../play-script.ts";
import type { Script } from "../script.ts";
import { isWorthReading, transcriptLine, type TranscriptLine } from "../transcript.ts";
import { writeScript, type Run } from "../write-script.ts";
import type { Change } from "./changes.ts";
import { contrast, sentence } from "./contrast.ts";

export interface CallSide {
  run: Run;
  lines: TranscriptLine[];
  /** The position of the first line that differs. */
  from: number;
}

export interface ChangedCall {
  name: string;
  /** The id of the saved test call, if it is one. */
  test?: string;
  /** The last step that both versions share. */
  step: string | null;
  message: string;
  before: CallSide;
  after: CallSide;
}

/** The limit for each version. It keeps the cost of a comparison linear in the size of the flow. */
const MOST_CALLS = 120;

/** The observable part of a trace entry. Names, labels and reasons are left out. */
function behaviourOf(entry: Entry): unknown[] | undefined {
  switch (entry.type) {
    case "step":
      return [entry.step];
    case "said":
      return [entry.who, entry.text];
    case "keys":
      return [entry.digits];
    case "variable":
      return [entry.name, entry.value];
    case "tool":
      return [entry.name, entry.arguments];
    case "outside":
      return [entry.service, entry.outcome];
    case "ended":
      return [entry.reason];
    default:
      return undefined;
  }
}

function action(entry: Entry | undefined, other: Entry | undefined): string {
  if (!entry) return "waits for a reply";
  if (entry.type === "step") return `goes to “${entry.name}”`;
  if (entry.type === "said")
    return `${entry.who === "agent" ? "says" : "hears"} ${contrast(entry.text, other?.type === "said" ? other.text : "")[0]}`;
  if (entry.type === "variable") return `sets ${entry.name} to ${JSON.stringify(entry.value)}`;
  if (entry.type === "ended") return `ends (${END_REASONS[entry.reason].toLowerCase()})`;
  return entry.type === "tool" ? `calls ${entry.name}` : `has “${transcriptLine(entry).text}”`;
}

/** The observable events of a call, including the payloads of outside requests, such as the number to dial. */
function eventsOf({ state, asked }: Played): { entry: Entry; key: string; payload?: string }[] {
  const payloads = asked.values();
  return traceOf(state).flatMap((entry) => {
    const behaviour = behaviourOf(entry);
    const payload = entry.type === "outside" ? JSON.stringify(payloads.next().value) : undefined;
    return behaviour ? [{ entry, key: JSON.stringify([entry.type, behaviour]), payload }] : [];
  });
}

/** Describes the first field in which two outside requests differ. */
function otherRequest(...payloads: [before: string | undefined, after: string | undefined]): string {
  const [before = null, after = null] = payloads.map((payload) => JSON.parse(payload ?? "null") as Json);
  const [old, now] = [before, after].map((payload) => (isJsonObject(payload) ? payload : {}));
  const detail = Object.keys({ ...old, ...now }).find(
    (key) => JSON.stringify(old?.[key]) !== JSON.stringify(now?.[key]),
  );
  const [was, is] = detail === undefined ? contrast(before, after) : contrast(old?.[detail], now?.[detail]);
  return `now sends ${is} outside${detail === undefined ? "" : ` as the ${detail}`}; before, it sent ${was}`;
}

function difference(
  programs: readonly [Program, Program],
  script: Script,
): (Omit<ChangedCall, "name"> & { state: Played["state"] }) | undefined {
  const [before, after] = [playScript(programs[0], script), playScript(programs[1], script)];
  const [old, now] = [eventsOf(before), eventsOf(after)];
  let shared = 0;
  while (
    shared < old.length &&
    old[shared]?.key === now[shared]?.key &&
    old[shared]?.payload === now[shared]?.payload
  )
    shared++;
  const [was, is] = [old[shared], now[shared]];
  if (!was && !is) return undefined;
  const at = now.slice(0, shared).findLast(({ entry }) => entry.type === "step")?.entry;
  const where = at?.type === "step" ? `At “${at.name}”, the call` : "The call";
  const message =
    was?.key === is?.key
      ? `${where} ${otherRequest(was?.payload, is?.payload)}`
      : `${where} now ${action(is?.entry, was?.entry)}; before, it ${action(was?.entry, is?.entry).replace(/^\w+/, (verb) => PAST[verb] ?? verb)}`;
  const side = ({ setup, inputs, state }: Played, last: Entry | undefined): CallSide => {
    const entries = traceOf(state).filter(isWorthReading);
    return {
      run: { setup, inputs },
      lines: entries.map(transcriptLine),
      from: last ? entries.indexOf(last) + 1 : 0,
    };
  };
  const sides = { before: side(before, old[shared - 1]?.entry), after: side(after, now[shared - 1]?.entry) };
  return {
    step: at?.step ?? null,
    message: sentence(message),
    ...sides,
    state: after.state,
  };
}

const PAST: Record<string, string> = {
  waits: "waited",
  goes: "went",
  says: "said",
  hears: "heard",
  sets: "set",
  ends: "ended",
  calls: "called",
  has: "had",
};

/**
 * Adds two probe rules before each changed rule, true exactly where the old and the new rule disagree, so that the
 * explorer finds such values.
 */
function withProbes(ctx: ProjectContext, other: ProjectContext): ProjectContext {
  const formulas = new Formulas();
  const probed = (step: Step): Step => {
    const earlier = findStep(other.project, step.id);
    const rules = earlier && earlier !== step ? rulesOf(other, earlier) : [];
    const links = { ...step.links };
    const conditions = step.conditions?.flatMap((rule): Condition[] => {
      const old = rules.find(({ id, text }) => id === rule.id && text !== rule.text);
      if (!old || rule.type !== "rule" || [old, rule].some(({ text }) => asksModel(formulas.tree(text))))
        return [rule];
      const probes = [
        [old, rule],
        [rule, old],
      ].map(([holds, fails], index): Condition => {
        const id = `${rule.id} probe ${index}`;
        links[id] = step.links[rule.id] ?? "";
        return { id, type: "rule", text: `(${holds?.text}) and not (${fails?.text})` };
      });
      return [...probes, rule];
    });
    return conditions?.length === step.conditions?.length ? step : { ...step, conditions, links };
  };
  const flows = ctx.project.flows.map((flow) => ({ ...flow, steps: flow.steps.map(probed) }));
  const isSame = isEqual(flows, ctx.project.flows);
  return isSame ? ctx : { ...ctx, project: { ...ctx.project, flows } };
}

/** The steps that changed, or that use something that did. */
function touchedSteps({ project, catalog }: ProjectContext, changes: readonly Change[]): Step[] {
  const steps = new Set(changes.map(({ step }) => step));
  const subjects = new Set(changes.map(({ subject }) => subject));
  const uses = (step: Step): boolean =>
    usagesOf(catalog, step).some(
      (usage) => subjects.has(usage.text) || variablesReadBy(usage).some((name) => subjects.has(name)),
    );
  const all = allSteps(project);
  const touched = all.filter((step) => steps.has(step.id) || uses(step));
  return subjects.has("settings") ? [...new Set([...touched, ...all])] : touched;
}

/** Complete calls through each exit of the steps that a change touches, and the program that has them cached. */
function callsThrough(
  ctx: ProjectContext,
  changes: readonly Change[],
): { scripts: Script[]; program: Program } {
  const steps = touchedSteps(ctx, changes);
  if (steps.length === 0) return { scripts: [], program: compile(ctx) };
  // Inputs are attributed to "test", so that playing the scripts hits the call cache.
  const explorer = new Explorer(ctx, { by: "test" });
  explorer.run(steps);
  const { covered, reached, tree } = explorer;
  const nodes = steps.flatMap(({ id }): SearchNode[] => {
    const leaving = tree.program.plan
      .vertex(id)
      .exits.flatMap((exit) => covered.get(exitKey(id, exit.id)) ?? []);
    const entering = reached.get(id);
    // The entering call adds nothing if it is a prefix of a leaving one.
    return entering && !leaving.some((node) => pathTo(node).includes(entering))
      ? [...leaving, entering]
      : leaving;
  });
  const finish = finisher(explorer);
  const calls = [...new Set(nodes)].slice(0, MOST_CALLS);
  const scripts = [...new Set(calls.map(finish))].map(
    (node) => writeScript(tree.program, runOf(node)).script,
  );
  return { scripts, program: tree.program };
}

/**
 * The calls that differ between two versions: every saved test that does, and one explored call for each other
 * difference.
 */
export function changedCalls(
  before: ProjectContext,
  after: ProjectContext,
  changes: readonly Change[],
): ChangedCall[] {
  if (changes.length === 0) return [];
  const [old, now] = [callsThrough(before, changes), callsThrough(withProbes(after, before), changes)];
  const programs = [old.program, now.program.ctx === after ? now.program : compile(after)] as const;
  const saved = new Map([...before.project.tests, ...after.project.tests].map((test) => [test.id, test]));
  const calls: ChangedCall[] = [];
  for (const test of saved.values()) {
    const { state, ...found } = difference(programs, test) ?? {};
    if (state)
      calls.push({
        ...(found as Omit<ChangedCall, "name">),
        name: test.name || nameOfCall(state),
        test: test.id,
      });
  }
  const shown = new Set(calls.map(({ step, message }) => `${step} ${message}`));
  const scripts = [...now.scripts, ...old.scripts];
  // The two versions mostly give the same calls.
  for (const script of new Map(scripts.map((each) => [JSON.stringify(each), each])).values()) {
    const found = difference(programs, script);
    if (!found || shown.has(`${found.step} ${found.message}`)) continue;
    shown.add(`${found.step} ${found.message}`);
    const { state, ...call } = found;
    calls.push({ name: nameOfCall(state), ...call });
  }
  return calls;
}
