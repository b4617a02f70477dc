import { CALL_LIMITS } from "../../document/limits.ts";
import { flowOfStep, linkedStep, mainFlow } from "../../document/lookup.ts";
import type { Step } from "../../document/project.ts";
import { silenceRule } from "../../document/silence-rule.ts";
import { configOf, kindOf } from "../../kinds/catalog.ts";
import { graphOf, type Graph, type Vertex } from "../../kinds/graph.ts";
import type { Exit, ProjectContext } from "../../kinds/kind.ts";
import { boundaryOf, channelOf, conversationOf, routes, subflowOf, waits } from "../../kinds/traits.ts";
import { assignsOf, rulesOf } from "../formulas.ts";
import type { VariableUses } from "../variable-uses.ts";
import { boundedVariables } from "./bounded.ts";
import { CallDomain, type Since } from "./call-domain.ts";
import type { Mask } from "./domain.ts";
import { joinCases, casesOf, joinStates, ValueSets, type AbstractState } from "./values.ts";

// Reachability by abstract interpretation: a forward dataflow analysis, iterated to a fixpoint.
// - The abstract state is a set of values for each variable (values.ts), plus facts about the call (call-domain.ts).
// - It is context-sensitive: a program point is a step together with its subflow stack.
// - Rules narrow the state along each exit, and states are joined where links meet.
// - Counters are tracked exactly up to a limit, and then widened.
// It over-approximates the machine, so an exit that it never takes is one that no call can take. Any change to how
// the machine moves between steps must be mirrored here.

/**
 * A step under one subflow stack, with the join of the states that reach it. `returned` is after its subflow has run.
 */
interface ProgramPoint {
  vertex: Vertex;
  subflows: readonly string[];
  returned: boolean;
  state: AbstractState;
  /** A call may be sent back here after an interruption or a failure. */
  resumes?: boolean;
  /** Its state has grown since it was last visited. */
  isDirty?: boolean;
}

/** Past this many visits for each step, the analysis gives up and proves nothing. */
const VISITS_PER_STEP = 400;
/**
 * Each exact value of a counter costs a visit to every step of its loop. After this many visits, domains are widened.
 */
const EXACT_VISITS = { least: 15_000, perStep: 10 };

export function silenceOutlastsCall({ project: { settings } }: ProjectContext, step: Step): boolean {
  const { remindAfterSeconds, reminders, giveUpAfterSeconds } = silenceRule(settings, step);
  return Math.max(0, reminders) * remindAfterSeconds + giveUpAfterSeconds >= settings.longestCallSeconds;
}

/** Runs the analysis on construction. Its results are valid only if it `converged`. */
export class Reachability {
  readonly sets: ValueSets;
  readonly calls: CallDomain;
  /** By step: the exits that a call might take. A step that is absent cannot be entered. */
  readonly exits = new Map<string, Set<string>>();
  /** By step: the state in which it evaluates its rules. */
  readonly atRules = new Map<string, AbstractState>();
  /** By step, then exit: why its kind ruled it out. */
  readonly reasons = new Map<string, Map<string, string>>();
  /**
   * The steps that may start running: all that can be entered, except agents that are always past the hand-off limit.
   */
  readonly begun = new Set<string>();
  readonly converged: boolean;
  readonly #ctx: ProjectContext;
  readonly #uses: VariableUses;
  readonly #graph: Graph;
  readonly #anywhere: Step[];
  readonly #points = new Map<string, ProgramPoint>();
  readonly #talkedAt = new Set<Step>();
  /** No link or dead end leads to a way back, so an earlier interruption that is still open cannot go back later. */
  readonly #interruptsAfresh: boolean;
  /** The join of the changes that calls carry when they are sent back. It flows into every point that `resumes`. */
  #sentBack: AbstractState;

  constructor(ctx: ProjectContext, uses: VariableUses) {
    this.#ctx = ctx;
    this.#uses = uses;
    this.sets = new ValueSets(uses, boundedVariables(ctx, uses));
    this.#graph = graphOf(ctx);
    const vertices = [...this.#graph.vertices.values()];
    const steps = vertices.map(({ step }) => step);
    this.calls = new CallDomain(ctx, this.sets, uses);
    this.#anywhere = steps.filter(({ anywhere }) => anywhere?.text.trim());
    const linkedTo = new Set(vertices.flatMap(({ links }) => links.map(({ to }) => to)));
    this.#interruptsAfresh = this.#anywhere.every(
      (step) => !step.anywhere?.goBackWhenDone && !(step.anywhere?.goBack?.length && linkedTo.has(step)),
    );
    this.#sentBack = this.calls.atStart.map(() => 0n);
    if (this.#graph.start) this.#propagate(this.#graph.start, [], this.calls.atStart);
    this.converged = this.#runToFixpoint(steps.length);
  }

  /** Visits dirty points in the order of discovery, which carries a change far in one pass. False if it gave up. */
  #runToFixpoint(steps: number): boolean {
    const mostVisits = VISITS_PER_STEP * (steps + 100);
    const exactVisits = EXACT_VISITS.least + EXACT_VISITS.perStep * steps;
    for (let visits = 0, before = -1; visits > before;) {
      before = visits;
      for (const point of this.#points.values()) {
        if (!point.isDirty) continue;
        if (++visits > mostVisits) return false;
        if (visits === exactVisits) for (const domain of this.sets.domains) domain.widen();
        point.isDirty = false;
        this.#visit(point);
      }
    }
    return true;
  }

  #propagate(step: Step, subflows: readonly string[], given: AbstractState, returned = false): void {
    const state = this.calls.forgetVolatile(given);
    const key = `${step.id}\n${returned}\n${subflows.join("\n")}`;
    const known = this.#points.get(key);
    const point: ProgramPoint = known ?? {
      vertex: this.#graph.vertices.get(step.id) as Vertex,
      subflows,
      returned,
      state,
    };
    const joined = joinStates(point.state, state);
    if (known && joined === point.state) return;
    point.state = joined;
    this.#points.set(key, point);
    point.isDirty = true;
  }

  /** Propagates along a jump, which unwinds the subflow stack to the step's flow. */
  #jump(step: Step, subflows: readonly string[], state: AbstractState): void {
    const flow = flowOfStep(this.#ctx.project, step.id);
    const holder = subflows.findLastIndex((id) => subflowOf(this.#ctx, this.#step(id)) === flow);
    this.#propagate(step, subflows.slice(0, holder + 1), state);
  }

  #step(id: string): Step {
    return (this.#graph.vertices.get(id) as Vertex).step;
  }

  #sendBack(state: AbstractState, since: Since): void {
    const joined = joinStates(this.#sentBack, this.calls.changesSince(state, since));
    if (joined === this.#sentBack) return;
    this.#sentBack = joined;
    for (const point of this.#points.values()) if (point.resumes) point.isDirty = true;
  }

  #visit(point: ProgramPoint): void {
    const ctx = this.#ctx;
    const { step, exits, callee, briefing } = point.vertex;
    if (!this.exits.has(step.id)) this.exits.set(step.id, new Set());
    const conversation = conversationOf(ctx, step);
    const outcomes = exits.filter(({ type, onlyAsFallback }) => type === "outcome" && !onlyAsFallback);
    let { state, mayBeHandOff } = this.calls.takenBy(step, point.state);
    if (mayBeHandOff) this.#sendBack(point.state, "sinceWait");
    if (!state) return;
    this.begun.add(step.id);
    if (conversation) return this.#talk(point, state);
    if (waits(ctx, step)) {
      point.resumes = true;
      state = joinStates(state, this.#sentBack);
    }
    if (callee && !point.returned) {
      if (point.subflows.length < CALL_LIMITS.subflowDepth)
        this.#propagate(callee, [...point.subflows, step.id], state);
      return;
    }
    const assigns = assignsOf(ctx, step);
    if (assigns) return this.#assign(point, assigns, outcomes, state);

    const before = state;
    state = this.calls.withGiven(step, state);
    const caller = point.subflows.at(-1);
    const boundary = boundaryOf(ctx, step);
    if (boundary === "return" && caller)
      this.#propagate(this.#step(caller), point.subflows.slice(0, -1), state, true);
    const ruledOut = this.#ruledOut(step, state);
    if (briefing && !exits.some(({ id, type }) => type === "briefing" && ruledOut.has(id))) {
      for (const { id, type } of exits) if (type === "briefing") this.exits.get(step.id)?.add(id);
      this.#propagate(briefing, [], this.calls.inBriefing(state));
    }
    if (kindOf(ctx.catalog, step).step?.failsWithoutExit) this.#sendBack(state, "sinceWait");
    for (const exit of outcomes)
      if (!exit.never && !ruledOut.has(exit.id))
        this.#leave(point, exit, this.calls.withDigits(step, exit.id, before) ?? state);
    if (routes(ctx, step)) {
      const rest = this.#decide(point, state);
      if (rest && !linkedStep(ctx.project, step, "otherwise")) this.#deadEnd(point, rest);
    } else if (outcomes.length === 0 && (!boundary || channelOf(ctx, step))) this.#deadEnd(point, state);
  }

  /** The exits that the step's kind rules out in every situation that the state allows. */
  #ruledOut(step: Step, state: AbstractState): Map<string, string> {
    const kind = kindOf(this.#ctx.catalog, step);
    const [first = {}, ...others] = this.calls
      .situations(state)
      .map(
        (situation) => kind.step?.ruledOut?.(configOf(kind, step), { ...this.#ctx, step }, situation) ?? {},
      );
    const reasons = new Map(Object.entries(first).filter(([exit]) => others.every((other) => exit in other)));
    if (reasons.size > 0) this.reasons.set(step.id, reasons);
    return reasons;
  }

  #assign(
    point: ProgramPoint,
    assigns: NonNullable<ReturnType<typeof assignsOf>>,
    [done, failed]: Exit[],
    before: AbstractState,
  ): void {
    let state: AbstractState | undefined = before;
    for (const { variable, value } of assigns) {
      const after: ReturnType<ValueSets["assign"]> = this.sets.assign(variable, value, state);
      if (after.canFail && failed) this.#leave(point, failed, before);
      if (!after.state) return;
      const slot = this.sets.slotOf(variable);
      state =
        slot === undefined ? after.state : this.calls.changed(after.state, slot, after.state[slot] as Mask);
    }
    if (done) this.#leave(point, done, state);
  }

  /** Takes an exit's link, if it has one. */
  #follow({ step, links }: Vertex, subflows: readonly string[], exit: Exit, given: AbstractState): boolean {
    const to = links.find((link) => link.exit === exit)?.to;
    // A tool offers only the exits whose steps work on the call's channel.
    const only = to && exit.type === "tool" ? channelOf(this.#ctx, to) : undefined;
    const state = only
      ? this.calls.onChannel(given, only)
      : exit.afterLeaving
        ? this.calls.afterLeaving(given)
        : given;
    this.exits.get(step.id)?.add(exit.id);
    if (to && (exit.leadsTo || exit.type === "tool")) this.#jump(to, subflows, state);
    const testAgent = this.#graph.vertices.get(exit.testLeadsTo ?? "")?.step;
    if (testAgent) this.#jump(testAgent, subflows, state);
    if (to && !exit.leadsTo) this.#propagate(to, subflows, state);
    return to !== undefined;
  }

  #leave(point: ProgramPoint, exit: Exit, state: AbstractState): void {
    const { vertex, subflows } = point;
    const fallback = vertex.exits.find(({ id }) => id === exit.fallback);
    if (
      this.#follow(vertex, subflows, exit, state) ||
      (fallback && this.#follow(vertex, subflows, fallback, state))
    )
      return;
    if (exit.unlinked && !exit.afterLeaving && !exit.routed) this.#sendBack(state, "sinceWait");
    if (routes(this.#ctx, vertex.step) || exit.afterLeaving) return;
    // Any other outcome may be a dead end too, as when the step is on the wrong channel.
    if (!assignsOf(this.#ctx, vertex.step) || !exit.unlinked) this.#deadEnd(point, state);
  }

  #deadEnd(point: ProgramPoint, state: AbstractState): void {
    if (this.#anywhere.some(({ anywhere }) => anywhere?.goBackWhenDone))
      this.#sendBack(state, "sinceInterrupt");
    if (this.calls.mayHaveAgent(state)) this.#talk(point, state);
  }

  /** Evaluates a step's own conditions, and returns the state in which no rule is true. */
  #decide({ vertex, subflows }: ProgramPoint, state: AbstractState): AbstractState | undefined {
    const { step, exits } = vertex;
    const known = this.atRules.get(step.id);
    this.atRules.set(step.id, known ? joinStates(known, state) : state);
    let cases = this.calls.casesAt(step, state);
    for (const { id, text } of rulesOf(this.#ctx, step)) {
      const split = this.sets.split(this.#uses.formulas.tree(text), cases);
      const [exit, held] = [
        exits.find((other) => other.id === id),
        joinCases(this.calls.remember(split.true, text, ["true"])),
      ];
      if (exit && held) this.#follow(vertex, subflows, exit, this.#afterTools(step, held));
      cases = this.calls.remember([...split.false, ...split.fails], text, ["false", "fails"]);
    }
    const rest = joinCases(cases);
    if (!rest) return undefined;
    const leaving = this.#afterTools(step, rest);
    for (const exit of exits) {
      const judged = exit.type === "words" && this.calls.mayHaveAgent(state);
      if (judged || exit.type === "otherwise") this.#follow(vertex, subflows, exit, leaving);
      if (exit.type !== "back") continue;
      this.exits.get(step.id)?.add(exit.id);
      this.#sendBack(leaving, "sinceInterrupt");
    }
    return rest;
  }

  /**
   * Adds what tools may assign at a step where the agent talks, as deferred values arrive only when the call leaves.
   */
  #afterTools(step: Step, state: AbstractState): AbstractState {
    if (!this.#talkedAt.has(step)) return state;
    const holders = [step, ...this.calls.agentsIn(state)].filter(({ tools }) => tools?.length);
    return holders.reduce((next, holder) => this.calls.withGiven(holder, next), state);
  }

  #talk(point: ProgramPoint, arriving: AbstractState): void {
    const { vertex, subflows } = point;
    const { step, exits } = vertex;
    point.resumes = true;
    this.#talkedAt.add(step);
    const conversation = conversationOf(this.#ctx, step);
    const resumed = joinStates(arriving, this.#sentBack);
    const state = this.#afterTools(step, conversation ? this.calls.withGiven(step, resumed) : resumed);
    const waited = this.calls.resetChanges(state, "sinceWait");

    for (const holder of [step, ...this.calls.agentsIn(state)]) {
      const held = this.#graph.vertices.get(holder.id) as Vertex;
      for (const exit of held.exits) if (exit.type === "tool") this.#follow(held, subflows, exit, waited);
    }
    const canTimeOut = !silenceOutlastsCall(this.#ctx, step);
    for (const exit of exits)
      if (exit.type === "silence" && canTimeOut) this.#follow(vertex, subflows, exit, waited);
    const next =
      conversation && conversation.leaves !== "conditions" && linkedStep(this.#ctx.project, step, "next");
    if (next) {
      for (const exit of exits) if (exit.id === "next") this.#follow(vertex, subflows, exit, state);
      // Only a tool call would lead to its conditions, and that needs a model choice first.
      return;
    }
    const rest = this.#decide(point, waited);
    if (rest) for (const other of this.#anywhere) if (other !== step) this.#interrupt(point, other, rest);
  }

  #interrupt({ vertex, subflows }: ProgramPoint, by: Step, state: AbstractState): void {
    const { project } = this.#ctx;
    const flow = flowOfStep(project, by.id);
    const open = [mainFlow(project), flowOfStep(project, vertex.step.id)];
    if (!open.includes(flow) && !subflows.some((id) => subflowOf(this.#ctx, this.#step(id)) === flow)) return;
    const { type, text = "" } = by.anywhere ?? {};
    const held =
      type === "rule"
        ? joinCases(this.sets.split(this.#uses.formulas.tree(text), casesOf(state)).true)
        : this.calls.mayHaveAgent(state) && state;
    if (!held) return;
    const marked = this.#interruptsAfresh ? this.calls.resetChanges(held, "sinceInterrupt") : held;
    this.#jump(by, subflows, this.#afterTools(vertex.step, marked));
  }
}
