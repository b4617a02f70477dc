import { CALL_LIMITS } from "../../document/limits.ts";
import { allSteps } from "../../document/lookup.ts";
import type { Channel, Step } from "../../document/project.ts";
import type { ProjectContext, Situation } from "../../kinds/kind.ts";
import { agentOf } from "../../kinds/traits.ts";
import { assignmentsOf } from "../../kinds/variable-scope.ts";
import { storedDigitsOf, type Truth } from "../formulas.ts";
import type { VariableUses } from "../variable-uses.ts";
import type { Mask } from "./domain.ts";
import { EarlierRules } from "./earlier-rules.ts";
import { casesOf, type Box, type Case, type ValueSets } from "./values.ts";

export type Since = "sinceWait" | "sinceInterrupt";

const NO_AGENT = 1n;
const CHANNELS = { phone: 1n, chat: 2n } as const;
/** Beside the channels: it may be in a briefing, or past the agent's leaving. */
const UNUSUAL = 4n;
const AT_HAND_OFF_LIMIT = 1n << BigInt(CALL_LIMITS.handOffs);

/**
 * Boxes for a whole call. More slots follow the variables': who may have the call, how many hand-offs it may have
 * had, its channel, and what its rules may have come to. The last two say which slots have changed since the last wait and since the last
 * interruption, which is what a call brings with it when it is sent back.
 */
export class CallSets {
  readonly atStart: Box;
  readonly #ctx: ProjectContext;
  readonly #sets: ValueSets;
  readonly #uses: VariableUses;
  readonly #earlier: EarlierRules;
  readonly #agents: Step[];
  readonly #fleeting: number[];
  readonly #given = new Map<Step, [number, Mask][]>();
  readonly #slot: Record<"agent" | "handOffs" | "channel" | "rules" | Since, number>;

  constructor(ctx: ProjectContext, sets: ValueSets, uses: VariableUses) {
    this.#uses = uses;
    this.#earlier = new EarlierRules(ctx, sets, uses.formulas);
    this.#ctx = ctx;
    this.#sets = sets;
    this.#agents = allSteps(ctx.project).filter((step) => agentOf(ctx, step));
    this.#fleeting = [...sets.names.keys()].filter((slot) => sets.isFleeting(slot));
    const agent = sets.names.length;
    this.#slot = {
      agent,
      handOffs: agent + 1,
      channel: agent + 2,
      rules: agent + 3,
      sinceWait: agent + 4,
      sinceInterrupt: agent + 5,
    };
    this.atStart = [
      ...sets.atStart(),
      NO_AGENT,
      1n,
      CHANNELS.phone | CHANNELS.chat,
      this.#earlier.nothingKnown,
      0n,
      0n,
    ];
  }

  /** Forgets what was learnt about facts that change by themselves. */
  later(box: Box): Box {
    return this.#fleeting.reduce((next, slot) => next.with(slot, this.atStart[slot] as Mask), box);
  }

  changed(box: Box, slot: number, mask: Mask): Box {
    const next = box.with(slot, mask);
    for (const since of [this.#slot.sinceWait, this.#slot.sinceInterrupt])
      next[since] = (next[since] as Mask) | (1n << BigInt(slot));
    const { rules } = this.#slot;
    const readers = this.#earlier.readersOf(slot);
    return readers ? this.changed(next, rules, (next[rules] as Mask) | readers) : next;
  }

  /** The cases that a step's rules start from. */
  casesAt(step: Step, box: Box): Case[] {
    const names = this.#uses.readAt.get(step.id) ?? [];
    return this.#earlier.recall(box[this.#slot.rules] as Mask, names, casesOf(box));
  }

  /** The cases once a rule has come to one of these in them. */
  remember(cases: Case[], source: string, truths: readonly Truth[]): Case[] {
    return cases.map((one) => {
      const before = one.box[this.#slot.rules] as Mask;
      const after = this.#earlier.after(before, source, truths);
      return after === before ? one : { ...one, box: one.box.with(this.#slot.rules, after) };
    });
  }

  /** The box in which a step that keeps digits leaves by an exit. Undefined for any other step. */
  withDigits(step: Step, exit: string, box: Box): Box | undefined {
    const stored = storedDigitsOf(this.#ctx, step);
    const slot = stored && this.#sets.slotOf(stored.variable);
    if (!stored || slot === undefined) return undefined;
    return exit === stored.exit
      ? this.changed(box, slot, this.#sets.domains[slot]?.digits(stored) ?? 0n)
      : box;
  }

  /** Starts to count changes from here. */
  mark(box: Box, since: Since): Box {
    return box.with(this.#slot[since], 0n);
  }

  /** Just the slots that have changed since a mark. */
  brought(box: Box, since: Since): Box {
    const changed = box[this.#slot[since]] as Mask;
    return box.map((mask, slot) =>
      slot >= this.#slot.sinceWait ? changed : (changed >> BigInt(slot)) & 1n ? mask : 0n,
    );
  }

  /** The box once a step, or its tools, may have set any of their variables. */
  withGiven(step: Step, box: Box): Box {
    let given = this.#given.get(step);
    if (!given) {
      given = assignmentsOf(this.#ctx, step).flatMap((assignment): [number, Mask][] => {
        const slot = this.#sets.slotOf(assignment.name);
        return slot === undefined ? [] : [[slot, this.#sets.given(assignment, slot)]];
      });
      this.#given.set(step, given);
    }
    return given.reduce((next, [slot, mask]) => this.changed(next, slot, (next[slot] as Mask) | mask), box);
  }

  mayHaveAgent(box: Box): boolean {
    return box[this.#slot.agent] !== NO_AGENT;
  }

  agentsIn(box: Box): Step[] {
    return this.#agents.filter((_, index) => (box[this.#slot.agent] as Mask) & (2n << BigInt(index)));
  }

  /**
   * The box once this step has the call, if it is an agent's, and whether another may have had it. There is no box if
   * the hand-offs are sure to be used up.
   */
  takenBy(step: Step, box: Box): { box: Box | undefined; mayBeHandOff: boolean } {
    const index = this.#agents.indexOf(step);
    if (index < 0) return { box, mayBeHandOff: false };
    const own = 2n << BigInt(index);
    const [agents, counts] = [box[this.#slot.agent] as Mask, box[this.#slot.handOffs] as Mask];
    const mayBeHandOff = (agents & ~(NO_AGENT | own)) !== 0n;
    const more = (agents & (NO_AGENT | own) ? counts : 0n) | ((counts << 1n) & (2n * AT_HAND_OFF_LIMIT - 1n));
    if (more === 0n) return { box: undefined, mayBeHandOff };
    const counted = mayBeHandOff ? this.changed(box, this.#slot.handOffs, more) : box;
    return { box: this.changed(counted, this.#slot.agent, own), mayBeHandOff };
  }

  inBriefing(box: Box): Box {
    return box.with(this.#slot.agent, NO_AGENT).with(this.#slot.channel, CHANNELS.phone | UNUSUAL);
  }

  afterLeaving(box: Box): Box {
    return box.with(this.#slot.channel, (box[this.#slot.channel] as Mask) | UNUSUAL);
  }

  onChannel(box: Box, channel: Channel): Box {
    return box.with(this.#slot.channel, (box[this.#slot.channel] as Mask) & (CHANNELS[channel] | UNUSUAL));
  }

  /** None if the call may be in a situation that kinds are not asked about. */
  situations(box: Box): Situation[] {
    const mask = box[this.#slot.channel] as Mask;
    const mayBeAtHandOffLimit = (box[this.#slot.handOffs] as Mask) >= AT_HAND_OFF_LIMIT;
    return (["phone", "chat"] as const)
      .filter((channel) => mask & CHANNELS[channel] && !(mask & UNUSUAL))
      .map((channel) => ({ channel, mayBeAtHandOffLimit }));
  }
}
