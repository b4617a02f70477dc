import type { Variables } from "../../../expression-lang/index.ts";
import type { ProjectContext } from "../../kinds/kind.ts";
import type { Call } from "../../kinds/behaviour/call.ts";
import { automaticInput, timed } from "../../run/offline.ts";
import { compile, type Program } from "../../machine/program.ts";
import { replay } from "../../run/recording.ts";
import type { CallAction, Input, Request, Source } from "../../call/request.ts";
import { advance, startCall, traceOf } from "../../run/run.ts";
import type { CallSetup, CallState } from "../../call/state.ts";
import { logLength, type Entry } from "../../call/trace.ts";
import type { WatchEvent } from "../../kinds/behaviour/watch.ts";
import type { VariableUses } from "../variable-uses.ts";
import type { Run } from "../write-script.ts";

export type Seen = WatchEvent & {
  step: string;
  leg: number;
  /** As they stood just before, with the call's facts. */
  variables: Variables;
};

/** How a family of calls begins, and what the model usually finds in it. */
export interface Opening {
  id: number;
  setup: CallSetup;
  findsValues: boolean;
}

/** A real call, at a moment when someone must decide something or when it is over. */
export interface Moment {
  parent: Moment | undefined;
  opening: Opening;
  /** Its position in the tree's list. */
  index: number;
  depth: number;
  /** What was decided at the parent. */
  move: CallAction | undefined;
  /** The move, and what followed by itself. */
  inputs: Input[];
  /** The states that it went through by itself, on the way to this one. */
  passed: CallState[];
  state: CallState;
  seen: Seen[];
  /** The exits that were taken on the way from the parent. */
  exits: string[];
  /** The step that paused the recording, and through which service, until something tries to resume it. */
  paused: { step: string; service: string } | undefined;
  children: Map<string, Moment>;
  /** The same call in another opening, which has run some of its moves already. */
  twin: Moment | undefined;
}

export function exitKey(step: string, exit: string): string {
  return `${step}\n${exit}`;
}

export function entriesAt({ parent, state }: Moment): Entry[] {
  return traceOf(state, parent ? logLength(parent.state.context.log) : 0);
}

/** From the start of the call to this moment. */
export function pathTo(moment: Moment): Moment[] {
  const path: Moment[] = [];
  for (let at: Moment | undefined = moment; at; at = at.parent) path.push(at);
  return path.reverse();
}

const endStates = new WeakMap<Run, CallState>();

export function runOf(moment: Moment): Run {
  const run = { setup: moment.state.context.setup, inputs: pathTo(moment).flatMap(({ inputs }) => inputs) };
  endStates.set(run, moment.state);
  return run;
}

/** Where an explored run ends. Only one that has come from another thread is played again. */
export function endOf(program: Program, run: Run): CallState {
  return endStates.get(run) ?? replay(program, run);
}

/** What a call is being asked, the same for every call that is asked it. */
export function questionAt({ state: { context } }: Moment): string {
  return `${context.request?.step} ${context.request?.type} ${context.leg.frames.at(-1)?.phase} ${context.leg.frames.at(-1)?.tool?.name}`;
}

function pausedBy({ parent, state }: Moment): Moment["paused"] {
  if (!parent || state.context.recording) return undefined;
  const { request, recording, leg } = parent.state.context;
  if (request?.type !== "outside") return parent.paused;
  // When the model pauses it by a tool, resuming is up to the model too.
  if (recording)
    return leg.frames.at(-1)?.tool ? undefined : { step: request.step, service: request.service };
  return request.service === parent.paused?.service ? undefined : parent.paused;
}

function needsNobody(request: Request): boolean {
  if (request.type === "outside") return request.outcomes.length === 1 && !request.wanted?.length;
  return request.type === "write" || (request.type === "speech" && !request.mayUseTools);
}

/** Every call tried so far. Calls that begin alike share their beginning, and the engine runs each move once. */
export class CallTree {
  readonly program: Program;
  readonly moments: Moment[] = [];
  /** Hears of each new moment. */
  onMoment: (moment: Moment) => void = () => {};
  /** By `questionAt`: the moves that were worked out for some rule, which other calls may need to pass it too. */
  readonly learnt = new Map<string, Map<string, CallAction>>();
  readonly #facts: string[];
  readonly #by: Source;
  /** Nothing between moves, when others may be playing calls on the same program. */
  #seen: Seen[] | undefined;

  constructor(ctx: ProjectContext, uses: VariableUses, by: Source) {
    this.#by = by;
    this.#facts = [...uses.readers.keys()].filter((name) => uses.known.get(name)?.declared?.fact);
    this.program = compile(ctx, (event, call) => this.#watch(event, call));
  }

  #watch(event: WatchEvent, call: Call): void {
    if (!this.#seen) return;
    const { step, id: leg } = call.leg;
    let { variables } = call.leg;
    if (event.type === "formula")
      for (const name of this.#facts) variables = { ...variables, [name]: call.variable(name) };
    this.#seen.push({ ...event, step: step ?? "", leg, variables });
  }

  begin(opening: Opening, setup = opening.setup): Moment {
    const [first] = this.moments;
    if (first && first.opening !== opening && first.opening.setup === setup)
      return this.#copy(first, opening);
    this.#seen = [];
    return this.#add(startCall(this.program, setup), opening, []);
  }

  learn(asking: Moment, move: CallAction): void {
    const moves = this.learnt.get(questionAt(asking)) ?? new Map<string, CallAction>();
    this.learnt.set(questionAt(asking), moves.set(JSON.stringify(move), move));
  }

  /** The moment after a move. An answer is taken to be for whatever is being asked. */
  after(parent: Moment, move: CallAction): Moment {
    const key = JSON.stringify(move);
    const known = parent.children.get(key);
    if (known) return known;
    const twin = parent.twin?.children.get(key);
    const child = twin ? this.#copy(twin, parent.opening, parent) : this.#run(parent, move);
    parent.children.set(key, child);
    return child;
  }

  #copy(twin: Moment, opening: Opening, parent?: Moment): Moment {
    return this.#keep({ ...twin, parent, opening, index: this.moments.length, children: new Map(), twin });
  }

  #keep(moment: Moment): Moment {
    this.moments.push(moment);
    this.onMoment(moment);
    return moment;
  }

  #run(parent: Moment, move: CallAction): Moment {
    const { state } = parent;
    const action = move.type === "answer" ? { ...move, request: state.context.request?.id ?? 0 } : move;
    const input = timed(this.program, state, action, this.#by);
    this.#seen = [];
    return this.#add(advance(this.program, state, input), parent.opening, [input], parent, move);
  }

  #add(from: CallState, opening: Opening, inputs: Input[], parent?: Moment, move?: CallAction): Moment {
    let state = from;
    const passed: CallState[] = [];
    while (state.context.request && needsNobody(state.context.request)) {
      const input = automaticInput(this.program, state);
      if (!input) break;
      inputs.push(input);
      passed.push(state);
      state = advance(this.program, state, input);
    }
    const depth = parent ? parent.depth + 1 : 0;
    const moment: Moment = {
      parent,
      opening,
      index: this.moments.length,
      depth,
      move,
      inputs,
      passed,
      state,
      seen: this.#seen ?? [],
      exits: [],
      paused: undefined,
      children: new Map(),
      twin: undefined,
    };
    this.#seen = undefined;
    moment.exits = this.#exitsTaken(moment);
    moment.paused = pausedBy(moment);
    return this.#keep(moment);
  }

  #exitsTaken(moment: Moment): string[] {
    const taken = entriesAt(moment).flatMap((entry) =>
      entry.type === "exit" && entry.exit !== null ? [exitKey(entry.step ?? "", entry.exit)] : [],
    );
    // An exit with no link leaves no trace, but is taken all the same if it does something by itself.
    for (const seen of moment.seen) {
      if (seen.type !== "outcome") continue;
      const { exits, links } = this.program.plan.vertex(seen.step);
      const exit = exits.find(({ id }) => id === seen.exit);
      if (!exit?.unlinked || exit.never || links.some((link) => link.exit === exit)) continue;
      taken.push(exitKey(seen.step, exit.id));
      const fallback = exits.find(({ id }) => id === exit.fallback);
      if (fallback?.unlinked) taken.push(exitKey(seen.step, fallback.id));
    }
    return taken;
  }
}

/** Where a call stands, leaving aside its variables and its clock. */
export function placeOf({ state, opening, paused }: Moment): string {
  const { request, leg, held, now, handOffs } = state.context;
  if (!request) return "over";
  const frames = leg.frames.map(({ phase, tool, data }) => [phase, tool?.name, data]);
  const place = [
    opening.id,
    request.step,
    request.type,
    held?.step,
    leg.agent,
    handOffs,
    paused?.step,
    leg.speech.length,
  ];
  const open = leg.interruptions.map(({ by }) => by);
  // A step may keep a deadline, and the engine counts tool calls. Neither makes it another place.
  return JSON.stringify([place, open, frames], (key, value: unknown) =>
    key === "toolCalls" || (typeof value === "number" && value > Math.max(now, 999)) ? undefined : value,
  );
}
