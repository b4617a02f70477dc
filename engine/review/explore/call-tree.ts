import type { Variables } from "../../../expression-lang/index.ts";
import type { CallAction, Input, Request, Source } from "../../call/request.ts";
import type { CallSetup, CallState } from "../../call/state.ts";
import { logLength, type Entry } from "../../call/trace.ts";
import type { Call } from "../../kinds/behaviour/call.ts";
import type { WatchEvent } from "../../kinds/behaviour/watch.ts";
import type { ProjectContext } from "../../kinds/kind.ts";
import { compile, type Program } from "../../machine/program.ts";
import { automaticInput, timed } from "../../run/offline.ts";
import { replay } from "../../run/recording.ts";
import { advance, startCall, traceOf } from "../../run/run.ts";
import type { VariableUses } from "../variable-uses.ts";
import type { Run } from "../write-script.ts";

export type ObservedEvent = WatchEvent & {
  step: string;
  leg: number;
  /** The variables just before the event. For a formula they include the call's facts. */
  variables: Variables;
};

/** A starting point for calls: a setup, and whether the model finds extraction fields by default. */
export interface Scenario {
  id: number;
  setup: CallSetup;
  findsValues: boolean;
}

/** A concrete call, stopped where it needs a decision or has ended. */
export interface SearchNode {
  parent: SearchNode | undefined;
  scenario: Scenario;
  /** Its index in `CallTree.nodes`. */
  index: number;
  depth: number;
  /** The move that led here from the parent. */
  move: CallAction | undefined;
  /** The move as an input, then the automatic inputs that followed. */
  inputs: Input[];
  /** The state before each of those automatic inputs. */
  intermediateStates: CallState[];
  state: CallState;
  events: ObservedEvent[];
  /** The `exitKey` of each exit taken since the parent. */
  exits: string[];
  /** The step and service that paused the recording. Cleared when something tries to resume it. */
  paused: { step: string; service: string } | undefined;
  children: Map<string, SearchNode>;
  /** The same call in another scenario, whose children can be copied instead of run again. */
  copyOf: SearchNode | undefined;
}

export function exitKey(step: string, exit: string): string {
  return `${step}\n${exit}`;
}

export function entriesAt({ parent, state }: SearchNode): Entry[] {
  return traceOf(state, parent ? logLength(parent.state.context.log) : 0);
}

/** The nodes from the root to this one. */
export function pathTo(node: SearchNode): SearchNode[] {
  const path: SearchNode[] = [];
  for (let at: SearchNode | undefined = node; at; at = at.parent) path.push(at);
  return path.reverse();
}

const endStates = new WeakMap<Run, CallState>();

export function runOf(node: SearchNode): Run {
  const run = { setup: node.state.context.setup, inputs: pathTo(node).flatMap(({ inputs }) => inputs) };
  endStates.set(run, node.state);
  return run;
}

/** The final state of an explored run. Only a run that came from another thread needs replaying. */
export function endOf(program: Program, run: Run): CallState {
  return endStates.get(run) ?? replay(program, run);
}

/** Identifies a node's pending request, ignoring the path that led to it. */
export function requestKey({ state: { context } }: SearchNode): string {
  return `${context.request?.step} ${context.request?.type} ${context.leg.frames.at(-1)?.phase} ${context.leg.frames.at(-1)?.tool?.name}`;
}

function pausedBy({ parent, state }: SearchNode): SearchNode["paused"] {
  if (!parent || state.context.recording) return undefined;
  const { request, recording, leg } = parent.state.context;
  if (request?.type !== "outside") return parent.paused;
  // When the model pauses it by a tool, resuming is up to the model too.
  if (recording)
    return leg.frames.at(-1)?.tool ? undefined : { step: request.step, service: request.service };
  return request.service === parent.paused?.service ? undefined : parent.paused;
}

function isAutomatic(request: Request): boolean {
  if (request.type === "outside") return request.outcomes.length === 1 && !request.wanted?.length;
  return request.type === "write" || (request.type === "speech" && !request.mayUseTools);
}

/** The execution tree of every call tried so far. Calls share their common prefix, so each move runs once. */
export class CallTree {
  readonly program: Program;
  readonly nodes: SearchNode[] = [];
  /** Called for each new node. */
  onNode: (node: SearchNode) => void = () => {};
  /** By `requestKey`: the moves that the solver found. Other calls may need them to pass the same rule. */
  readonly solvedMoves = new Map<string, Map<string, CallAction>>();
  readonly #facts: string[];
  readonly #by: Source;
  /** Collects the events of the running move. Undefined between moves, when others may use the same program. */
  #events: ObservedEvent[] | undefined;

  constructor(ctx: ProjectContext, uses: VariableUses, by: Source) {
    this.#by = by;
    this.#facts = [...uses.readers.keys()].filter((name) => uses.known.get(name)?.declared?.fact);
    this.program = compile(ctx, (event, call) => this.#watch(event, call));
  }

  #watch(event: WatchEvent, call: Call): void {
    if (!this.#events) return;
    const { step, id: leg } = call.leg;
    let { variables } = call.leg;
    if (event.type === "formula")
      for (const name of this.#facts) variables = { ...variables, [name]: call.variable(name) };
    this.#events.push({ ...event, step: step ?? "", leg, variables });
  }

  begin(scenario: Scenario, setup = scenario.setup): SearchNode {
    const [first] = this.nodes;
    if (first && first.scenario !== scenario && first.scenario.setup === setup)
      return this.#copy(first, scenario);
    this.#events = [];
    return this.#add(startCall(this.program, setup), scenario, []);
  }

  addSolvedMove(asking: SearchNode, move: CallAction): void {
    const moves = this.solvedMoves.get(requestKey(asking)) ?? new Map<string, CallAction>();
    this.solvedMoves.set(requestKey(asking), moves.set(JSON.stringify(move), move));
  }

  /** The child that a move leads to, run if it is new. An answer's request id is replaced by the pending one. */
  after(parent: SearchNode, move: CallAction): SearchNode {
    const key = JSON.stringify(move);
    const known = parent.children.get(key);
    if (known) return known;
    const copyOf = parent.copyOf?.children.get(key);
    const child = copyOf ? this.#copy(copyOf, parent.scenario, parent) : this.#run(parent, move);
    parent.children.set(key, child);
    return child;
  }

  #copy(copyOf: SearchNode, scenario: Scenario, parent?: SearchNode): SearchNode {
    return this.#register({
      ...copyOf,
      parent,
      scenario,
      index: this.nodes.length,
      children: new Map(),
      copyOf,
    });
  }

  #register(node: SearchNode): SearchNode {
    this.nodes.push(node);
    this.onNode(node);
    return node;
  }

  #run(parent: SearchNode, move: CallAction): SearchNode {
    const { state } = parent;
    const action = move.type === "answer" ? { ...move, request: state.context.request?.id ?? 0 } : move;
    const input = timed(this.program, state, action, this.#by);
    this.#events = [];
    return this.#add(advance(this.program, state, input), parent.scenario, [input], parent, move);
  }

  #add(
    from: CallState,
    scenario: Scenario,
    inputs: Input[],
    parent?: SearchNode,
    move?: CallAction,
  ): SearchNode {
    let state = from;
    const intermediateStates: CallState[] = [];
    while (state.context.request && isAutomatic(state.context.request)) {
      const input = automaticInput(this.program, state);
      if (!input) break;
      inputs.push(input);
      intermediateStates.push(state);
      state = advance(this.program, state, input);
    }
    const depth = parent ? parent.depth + 1 : 0;
    const node: SearchNode = {
      parent,
      scenario,
      index: this.nodes.length,
      depth,
      move,
      inputs,
      intermediateStates,
      state,
      events: this.#events ?? [],
      exits: [],
      paused: undefined,
      children: new Map(),
      copyOf: undefined,
    };
    this.#events = undefined;
    node.exits = this.#exitsTaken(node);
    node.paused = pausedBy(node);
    return this.#register(node);
  }

  #exitsTaken(node: SearchNode): string[] {
    const taken = entriesAt(node).flatMap((entry) =>
      entry.type === "exit" && entry.exit !== null ? [exitKey(entry.step ?? "", entry.exit)] : [],
    );
    // An unlinked exit is not in the trace, but counts as taken if it has a default action (`Exit.unlinked`).
    for (const event of node.events) {
      if (event.type !== "outcome") continue;
      const { exits, links } = this.program.plan.vertex(event.step);
      const exit = exits.find(({ id }) => id === event.exit);
      if (!exit?.unlinked || exit.never || links.some((link) => link.exit === exit)) continue;
      taken.push(exitKey(event.step, exit.id));
      const fallback = exits.find(({ id }) => id === exit.fallback);
      if (fallback?.unlinked) taken.push(exitKey(event.step, fallback.id));
    }
    return taken;
  }
}

/** Identifies a call's control location, ignoring its variables and its clock. */
export function locationKey({ state, scenario, paused }: SearchNode): string {
  const { request, leg, held, now, handOffs } = state.context;
  if (!request) return "over";
  const frames = leg.frames.map(({ phase, tool, data }) => [phase, tool?.name, data]);
  const location = [
    scenario.id,
    request.step,
    request.type,
    held?.step,
    leg.agent,
    handOffs,
    paused?.step,
    leg.speech.length,
  ];
  const open = leg.interruptions.map(({ by }) => by);
  // Deadlines in a phase's data and the tool-call count are left out, as they would make every location unique.
  return JSON.stringify([location, open, frames], (key, value: unknown) =>
    key === "toolCalls" || (typeof value === "number" && value > Math.max(now, 999)) ? undefined : value,
  );
}
