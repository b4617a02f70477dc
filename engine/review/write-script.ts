import { isJsonObject } from "../../utils/json.ts";
import type { TestAnswer } from "../document/project.ts";
import type { Answer, Input, Request } from "../call/request.ts";
import type { CallSetup, CallState } from "../call/state.ts";
import { logLength } from "../call/trace.ts";
import { startingFacts } from "../machine/begin.ts";
import type { Program } from "../machine/program.ts";
import { nextDeadline, traceOf } from "../run/run.ts";
import { advance, startCall } from "./call-cache.ts";
import { aboutOf, namedValues, Visits, type Script } from "./script.ts";

/** A call as the simulator or the explorer ran it. */
export interface Run {
  setup: CallSetup;
  inputs: readonly Input[];
}

type Content = Omit<TestAnswer, "step" | "asks">;

function setupOf({ ctx }: Program, setup: CallSetup): Script["setup"] {
  const { mode: _, ...rest } = setup;
  // A fact is stored only if test mode would compute another, so that the rest follow edits to the sample data.
  const found = startingFacts(ctx, setup);
  const inTest = startingFacts(ctx, { ...setup, mode: "test", facts: undefined });
  const differing = Object.keys({ ...found, ...inTest })
    .filter((kind) => JSON.stringify(found[kind]) !== JSON.stringify(inTest[kind]))
    .map((kind) => [kind, found[kind] ?? null] as const);
  const facts = differing.length > 0 ? Object.fromEntries(differing) : undefined;
  return { ...rest, variables: namedValues(setup.variables), facts };
}

/** The variables that a tool call set or deferred, and that its arguments name. */
function variablesNamed(
  given: Answer["arguments"],
  before: CallState,
  after: CallState,
): string[] | undefined {
  if (!isJsonObject(given)) return undefined;
  const set = traceOf(after, logLength(before.context.log)).flatMap((entry) =>
    entry.type === "variable" ? [entry.name] : [],
  );
  const mentioned = new Set(Object.entries(given).flat());
  const names = [...set, ...Object.keys(after.context.leg.deferred)].filter((name) => mentioned.has(name));
  return names.length > 0 ? names : undefined;
}

/** The scripted answer for an input. Undefined where a test would give the same by default. */
function contentOf(request: Request, input: Input, keepsSamples: boolean): Content | undefined {
  if (input.type === "time") return undefined;
  if (input.type !== "answer") {
    const party = input.party === request.party ? undefined : input.party;
    if (input.type === "hangup") return { action: "hangup", party };
    return input.type === "say" ? { say: input.text, party } : { keys: input.digits, party };
  }
  if (input.request !== request.id) return undefined;
  const content = { ...input.answer, values: namedValues(input.answer.values) };
  if (request.type === "speech" || request.type === "write")
    return Object.values(content).some((value) => value !== undefined) ? content : undefined;
  if (request.type !== "outside" || !request.automatic) return content;
  const sample = request.outcomes.find(({ id }) => id === content.outcome)?.data;
  if (keepsSamples) return { ...content, data: content.data ?? sample };
  return input.by === "default" ? undefined : content;
}

/**
 * Converts a run to a script, keying each input by the step that asked. `keepsSamples` also stores answers from
 * sample data.
 */
export function writeScript(
  program: Program,
  { setup, inputs }: Run,
  keepsSamples = false,
): { script: Script; state: CallState } {
  const answers: TestAnswer[] = [];
  const visits = new Visits();
  let state = startCall(program, setup);
  let lines = { at: "", count: 0 };

  const write = (content: Content | undefined): void => {
    const { request } = state.context;
    if (!request) return;
    const { step, type: asks } = request;
    const visit = visits.current(state);
    if (lines.at !== `${visit} ${step}`) lines = { at: `${visit} ${step}`, count: 0 };
    if (!content) return void (lines.count += asks === "speech" ? 1 : 0);
    const afterLines = (asks === "speech" && lines.count) || undefined;
    answers.push({
      step,
      visit: visit > 1 ? visit : undefined,
      asks,
      about: aboutOf(request),
      afterLines,
      ...content,
    });
    lines.count = 0;
  };

  for (const input of inputs) {
    // On replay, the virtual clock fires the same timers before an offline input. Other timers need an explicit wait.
    const waits = input.type === "time" || input.by === "live" || input.by === "model";
    for (let due = nextDeadline(program, state); waits && due !== undefined && due <= input.at;) {
      write({ action: "wait" });
      state = advance(program, state, { type: "time", at: due });
      due = nextDeadline(program, state);
    }
    const { request } = state.context;
    if (!request) break;
    const after = advance(program, state, input);
    const content = contentOf(request, input, keepsSamples);
    if (content || (input.type === "answer" && input.request === request.id))
      write(content && { ...content, sets: variablesNamed(content.arguments as never, state, after) });
    state = after;
  }
  write({ action: "stop" });
  // A JSON round trip, so that the script equals what its file will hold.
  return { script: JSON.parse(JSON.stringify({ setup: setupOf(program, setup), answers })) as Script, state };
}
