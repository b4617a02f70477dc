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
import { CallSets, type Since } from "./call-sets.ts";
import type { Mask } from "./domain.ts";
import { modestVariables } from "./modest.ts";
import { boxOf, casesOf, joinBoxes, ValueSets, type Box } from "./values.ts";

/** A step inside particular subflows, with all that may hold there. */
interface Place {
  vertex: Vertex;
  subflows: readonly string[];
  returned: boolean;
  box: Box;
  /** A call may be sent back here after an interruption or a failure. */
  resumes?: boolean;
  /** Its box has grown since it was last visited. */
  isDue?: boolean;
}

/** Past this many visits for each step, the analysis gives up and proves nothing. */
const VISITS_PER_STEP = 400;
/** Each lap that a counter is followed for is a visit to every step of its loop. Past these, counters may be anything higher. */
const EXACT_VISITS = { least: 15_000, perStep: 10 };

export function silenceOutlastsCall({ project: { settings } }: ProjectContext, step: Step): boolean {
  const { remindAfterSeconds, reminders, giveUpAfterSeconds } = silenceRule(settings, step);
  return Math.max(0, reminders) * remindAfterSeconds + giveUpAfterSeconds >= settings.longestCallSeconds;
}

/**
 * Follows every link with sets of values in place of values, until nothing more is found. It allows all that the
 * engine can do and somewhat more, so an exit that it never takes is one that no call can take.
 */
export class Reach {
  readonly sets: ValueSets;
  readonly calls: CallSets;
  /** By step: the exits that a call might take. A step that is absent cannot be entered. */
  readonly exits = new Map<string, Set<string>>();
  /** By step: what may hold when it tries its rules. */
  readonly atRules = new Map<string, Box>();
  /** By step, then exit: why its kind ruled it out. */
  readonly reasons = new Map<string, Map<string, string>>();
  /** The steps that a call may get past the start of: all that it may enter, but for agents past the last hand-off. */
  readonly begun = new Set<string>();
  readonly finished: boolean;
  readonly #ctx: ProjectContext;
  readonly #uses: VariableUses;
  readonly #graph: Graph;
  readonly #anywhere: Step[];
  readonly #places = new Map<string, Place>();
  readonly #talkedAt = new Set<Step>();
  /** No link or dead end leads to a way back, so an interruption that is still open cannot go back later. */
  readonly #interruptsAfresh: boolean;
  /** What calls that are sent back may bring with them. */
  #sentBack: Box;

  constructor(ctx: ProjectContext, uses: VariableUses) {
    this.#ctx = ctx;
    this.#uses = uses;
    this.sets = new ValueSets(uses, modestVariables(ctx, uses));
    this.#graph = graphOf(ctx);
    const vertices = [...this.#graph.vertices.values()];
    const steps = vertices.map(({ step }) => step);
    this.calls = new CallSets(ctx, this.sets, uses);
    this.#anywhere = steps.filter(({ anywhere }) => anywhere?.text.trim());
    const linkedTo = new Set(vertices.flatMap(({ links }) => links.map(({ to }) => to)));
    this.#interruptsAfresh = this.#anywhere.every(
      (step) => !step.anywhere?.goBackWhenDone && !(step.anywhere?.goBack?.length && linkedTo.has(step)),
    );
    this.#sentBack = this.calls.atStart.map(() => 0n);
    if (this.#graph.start) this.#arrive(this.#graph.start, [], this.calls.atStart);
    this.finished = this.#settle(steps.length);
  }

  /** Goes through the places in the order that they were found, which carries a change far in one pass. */
  #settle(steps: number): boolean {
    const mostVisits = VISITS_PER_STEP * (steps + 100);
    const exactVisits = EXACT_VISITS.least + EXACT_VISITS.perStep * steps;
    for (let visits = 0, before = -1; visits > before;) {
      before = visits;
      for (const place of this.#places.values()) {
        if (!place.isDue) continue;
        if (++visits > mostVisits) return false;
        if (visits === exactVisits) for (const domain of this.sets.domains) domain.stopListing();
        place.isDue = false;
        this.#visit(place);
      }
    }
    return true;
  }

  #arrive(step: Step, subflows: readonly string[], given: Box, returned = false): void {
    const box = this.calls.later(given);
    const key = `${step.id}\n${returned}\n${subflows.join("\n")}`;
    const known = this.#places.get(key);
    const place: Place = known ?? {
      vertex: this.#graph.vertices.get(step.id) as Vertex,
      subflows,
      returned,
      box,
    };
    const joined = joinBoxes(place.box, box);
    if (known && joined === place.box) return;
    place.box = joined;
    this.#places.set(key, place);
    place.isDue = true;
  }

  /** Arrives by a jump, which leaves the subflows that do not hold the step. */
  #jump(step: Step, subflows: readonly string[], box: Box): void {
    const flow = flowOfStep(this.#ctx.project, step.id);
    const holder = subflows.findLastIndex((id) => subflowOf(this.#ctx, this.#step(id)) === flow);
    this.#arrive(step, subflows.slice(0, holder + 1), box);
  }

  #step(id: string): Step {
    return (this.#graph.vertices.get(id) as Vertex).step;
  }

  #sendBack(box: Box, since: Since): void {
    const joined = joinBoxes(this.#sentBack, this.calls.brought(box, since));
    if (joined === this.#sentBack) return;
    this.#sentBack = joined;
    for (const place of this.#places.values()) if (place.resumes) place.isDue = true;
  }

  #visit(place: Place): void {
    const ctx = this.#ctx;
    const { step, exits, callee, briefing } = place.vertex;
    if (!this.exits.has(step.id)) this.exits.set(step.id, new Set());
    const conversation = conversationOf(ctx, step);
    const outcomes = exits.filter(({ type, onlyAsFallback }) => type === "outcome" && !onlyAsFallback);
    let { box, mayBeHandOff } = this.calls.takenBy(step, place.box);
    if (mayBeHandOff) this.#sendBack(place.box, "sinceWait");
    if (!box) return;
    this.begun.add(step.id);
    if (conversation) return this.#talk(place, box);
    if (waits(ctx, step)) {
      place.resumes = true;
      box = joinBoxes(box, this.#sentBack);
    }
    if (callee && !place.returned) {
      if (place.subflows.length < CALL_LIMITS.subflowDepth)
        this.#arrive(callee, [...place.subflows, step.id], box);
      return;
    }
    const assigns = assignsOf(ctx, step);
    if (assigns) return this.#assign(place, assigns, outcomes, box);

    const before = box;
    box = this.calls.withGiven(step, box);
    const caller = place.subflows.at(-1);
    const boundary = boundaryOf(ctx, step);
    if (boundary === "return" && caller)
      this.#arrive(this.#step(caller), place.subflows.slice(0, -1), box, true);
    const ruledOut = this.#ruledOut(step, box);
    if (briefing && !exits.some(({ id, type }) => type === "briefing" && ruledOut.has(id))) {
      for (const { id, type } of exits) if (type === "briefing") this.exits.get(step.id)?.add(id);
      this.#arrive(briefing, [], this.calls.inBriefing(box));
    }
    if (kindOf(ctx.catalog, step).step?.failsWithoutExit) this.#sendBack(box, "sinceWait");
    for (const exit of outcomes)
      if (!exit.never && !ruledOut.has(exit.id))
        this.#leave(place, exit, this.calls.withDigits(step, exit.id, before) ?? box);
    if (routes(ctx, step)) {
      const rest = this.#decide(place, box);
      if (rest && !linkedStep(ctx.project, step, "otherwise")) this.#deadEnd(place, rest);
    } else if (outcomes.length === 0 && (!boundary || channelOf(ctx, step))) this.#deadEnd(place, box);
  }

  /** The exits that the step's kind rules out in every situation that the box allows. */
  #ruledOut(step: Step, box: Box): Map<string, string> {
    const kind = kindOf(this.#ctx.catalog, step);
    const [first = {}, ...others] = this.calls
      .situations(box)
      .map(
        (situation) => kind.step?.ruledOut?.(configOf(kind, step), { ...this.#ctx, step }, situation) ?? {},
      );
    const reasons = new Map(Object.entries(first).filter(([exit]) => others.every((other) => exit in other)));
    if (reasons.size > 0) this.reasons.set(step.id, reasons);
    return reasons;
  }

  #assign(
    place: Place,
    assigns: NonNullable<ReturnType<typeof assignsOf>>,
    [done, failed]: Exit[],
    before: Box,
  ): void {
    let box: Box | undefined = before;
    for (const { variable, value } of assigns) {
      const after: ReturnType<ValueSets["assign"]> = this.sets.assign(variable, value, box);
      if (after.canFail && failed) this.#leave(place, failed, before);
      if (!after.box) return;
      const slot = this.sets.slotOf(variable);
      box = slot === undefined ? after.box : this.calls.changed(after.box, slot, after.box[slot] as Mask);
    }
    if (done) this.#leave(place, done, box);
  }

  /** Takes an exit's link, if it has one. */
  #follow({ step, links }: Vertex, subflows: readonly string[], exit: Exit, given: Box): boolean {
    const to = links.find((link) => link.exit === exit)?.to;
    // A tool offers only the exits whose steps work on the call's channel.
    const only = to && exit.type === "tool" ? channelOf(this.#ctx, to) : undefined;
    const box = only
      ? this.calls.onChannel(given, only)
      : exit.afterLeaving
        ? this.calls.afterLeaving(given)
        : given;
    this.exits.get(step.id)?.add(exit.id);
    if (to && (exit.leadsTo || exit.type === "tool")) this.#jump(to, subflows, box);
    const testAgent = this.#graph.vertices.get(exit.testLeadsTo ?? "")?.step;
    if (testAgent) this.#jump(testAgent, subflows, box);
    if (to && !exit.leadsTo) this.#arrive(to, subflows, box);
    return to !== undefined;
  }

  #leave(place: Place, exit: Exit, box: Box): void {
    const { vertex, subflows } = place;
    const fallback = vertex.exits.find(({ id }) => id === exit.fallback);
    if (
      this.#follow(vertex, subflows, exit, box) ||
      (fallback && this.#follow(vertex, subflows, fallback, box))
    )
      return;
    if (exit.unlinked && !exit.afterLeaving && !exit.routed) this.#sendBack(box, "sinceWait");
    if (routes(this.#ctx, vertex.step) || exit.afterLeaving) return;
    // Any other outcome may be a dead end too, as when the step is on the wrong channel.
    if (!assignsOf(this.#ctx, vertex.step) || !exit.unlinked) this.#deadEnd(place, box);
  }

  #deadEnd(place: Place, box: Box): void {
    if (this.#anywhere.some(({ anywhere }) => anywhere?.goBackWhenDone))
      this.#sendBack(box, "sinceInterrupt");
    if (this.calls.mayHaveAgent(box)) this.#talk(place, box);
  }

  /** Tries a step's own conditions, and gives what may hold when no rule is true. */
  #decide({ vertex, subflows }: Place, box: Box): Box | undefined {
    const { step, exits } = vertex;
    const known = this.atRules.get(step.id);
    this.atRules.set(step.id, known ? joinBoxes(known, box) : box);
    let cases = this.calls.casesAt(step, box);
    for (const { id, text } of rulesOf(this.#ctx, step)) {
      const split = this.sets.split(this.#uses.formulas.tree(text), cases);
      const [exit, held] = [
        exits.find((other) => other.id === id),
        boxOf(this.calls.remember(split.true, text, ["true"])),
      ];
      if (exit && held) this.#follow(vertex, subflows, exit, this.#afterTools(step, held));
      cases = this.calls.remember([...split.false, ...split.fails], text, ["false", "fails"]);
    }
    const rest = boxOf(cases);
    if (!rest) return undefined;
    const leaving = this.#afterTools(step, rest);
    for (const exit of exits) {
      const judged = exit.type === "words" && this.calls.mayHaveAgent(box);
      if (judged || exit.type === "otherwise") this.#follow(vertex, subflows, exit, leaving);
      if (exit.type !== "back") continue;
      this.exits.get(step.id)?.add(exit.id);
      this.#sendBack(leaving, "sinceInterrupt");
    }
    return rest;
  }

  /** Where the agent has talked, what its tools set may arrive only as the call leaves. */
  #afterTools(step: Step, box: Box): Box {
    if (!this.#talkedAt.has(step)) return box;
    const holders = [step, ...this.calls.agentsIn(box)].filter(({ tools }) => tools?.length);
    return holders.reduce((next, holder) => this.calls.withGiven(holder, next), box);
  }

  #talk(place: Place, arriving: Box): void {
    const { vertex, subflows } = place;
    const { step, exits } = vertex;
    place.resumes = true;
    this.#talkedAt.add(step);
    const conversation = conversationOf(this.#ctx, step);
    const resumed = joinBoxes(arriving, this.#sentBack);
    const box = this.#afterTools(step, conversation ? this.calls.withGiven(step, resumed) : resumed);
    const waited = this.calls.mark(box, "sinceWait");

    for (const holder of [step, ...this.calls.agentsIn(box)]) {
      const held = this.#graph.vertices.get(holder.id) as Vertex;
      for (const exit of held.exits) if (exit.type === "tool") this.#follow(held, subflows, exit, waited);
    }
    const canTimeOut = !silenceOutlastsCall(this.#ctx, step);
    for (const exit of exits)
      if (exit.type === "silence" && canTimeOut) this.#follow(vertex, subflows, exit, waited);
    const next =
      conversation && conversation.leaves !== "conditions" && linkedStep(this.#ctx.project, step, "next");
    if (next) {
      for (const exit of exits) if (exit.id === "next") this.#follow(vertex, subflows, exit, box);
      // Only a tool call, which needs a choice first, would bring it to its conditions.
      return;
    }
    const rest = this.#decide(place, waited);
    if (rest) for (const other of this.#anywhere) if (other !== step) this.#interrupt(place, other, rest);
  }

  #interrupt({ vertex, subflows }: Place, by: Step, box: Box): void {
    const { project } = this.#ctx;
    const flow = flowOfStep(project, by.id);
    const open = [mainFlow(project), flowOfStep(project, vertex.step.id)];
    if (!open.includes(flow) && !subflows.some((id) => subflowOf(this.#ctx, this.#step(id)) === flow)) return;
    const { type, text = "" } = by.anywhere ?? {};
    const held =
      type === "rule"
        ? boxOf(this.sets.split(this.#uses.formulas.tree(text), casesOf(box)).true)
        : this.calls.mayHaveAgent(box) && box;
    if (!held) return;
    const marked = this.#interruptsAfresh ? this.calls.mark(held, "sinceInterrupt") : held;
    this.#jump(by, subflows, this.#afterTools(vertex.step, marked));
  }
}
