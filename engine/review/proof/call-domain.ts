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
import { casesOf, type AbstractState, type Case, type ValueSets } from "./values.ts";

export type Since = "sinceWait" | "sinceInterrupt";

const NO_AGENT = 1n;
const CHANNELS = { phone: 1n, chat: 2n } as const;
/** A flag beside the channel bits: the call may be in a briefing, or the agent may have left. */
const UNUSUAL = 4n;
const AT_HAND_OFF_LIMIT = 1n << BigInt(CALL_LIMITS.handOffs);

/**
 * Abstract states for a whole call. These slots follow the variables' slots:
 * - `agent`, `handOffs` and `channel`: the possible agents, hand-off counts and channels.
 * - `rules`: the possible results of earlier rules (see `EarlierRules`).
 * - `sinceWait` and `sinceInterrupt`: a bit for each slot that has changed since the last wait or interruption. Those
 *   are the changes that a call carries with it when it is sent back there.
 */
export class CallDomain {
  readonly atStart: AbstractState;
  readonly #ctx: ProjectContext;
  readonly #sets: ValueSets;
  readonly #uses: VariableUses;
  readonly #earlier: EarlierRules;
  readonly #agents: Step[];
  readonly #volatileSlots: number[];
  readonly #given = new Map<Step, [number, Mask][]>();
  readonly #slot: Record<"agent" | "handOffs" | "channel" | "rules" | Since, number>;

  constructor(ctx: ProjectContext, sets: ValueSets, uses: VariableUses) {
    this.#uses = uses;
    this.#earlier = new EarlierRules(ctx, sets, uses.formulas);
    this.#ctx = ctx;
    this.#sets = sets;
    this.#agents = allSteps(ctx.project).filter((step) => agentOf(ctx, step));
    this.#volatileSlots = [...sets.names.keys()].filter((slot) => sets.isVolatile(slot));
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

  /** Resets the variables that are bound to volatile facts, such as the time. */
  forgetVolatile(state: AbstractState): AbstractState {
    return this.#volatileSlots.reduce((next, slot) => next.with(slot, this.atStart[slot] as Mask), state);
  }

  /** Writes a slot, records that it changed, and invalidates the earlier rules that read it. */
  changed(state: AbstractState, slot: number, mask: Mask): AbstractState {
    const next = state.with(slot, mask);
    for (const since of [this.#slot.sinceWait, this.#slot.sinceInterrupt])
      next[since] = (next[since] as Mask) | (1n << BigInt(slot));
    const { rules } = this.#slot;
    const readers = this.#earlier.readersOf(slot);
    return readers ? this.changed(next, rules, (next[rules] as Mask) | readers) : next;
  }

  /** The cases that a step's rules start from. */
  casesAt(step: Step, state: AbstractState): Case[] {
    const names = this.#uses.readAt.get(step.id) ?? [];
    return this.#earlier.recall(state[this.#slot.rules] as Mask, names, casesOf(state));
  }

  /** Records in each case that a rule had one of these results. */
  remember(cases: Case[], source: string, truths: readonly Truth[]): Case[] {
    return cases.map((one) => {
      const before = one.state[this.#slot.rules] as Mask;
      const after = this.#earlier.after(before, source, truths);
      return after === before ? one : { ...one, state: one.state.with(this.#slot.rules, after) };
    });
  }

  /** The state in which a step that stores digits leaves by an exit. Undefined for any other step. */
  withDigits(step: Step, exit: string, state: AbstractState): AbstractState | undefined {
    const stored = storedDigitsOf(this.#ctx, step);
    const slot = stored && this.#sets.slotOf(stored.variable);
    if (!stored || slot === undefined) return undefined;
    return exit === stored.exit
      ? this.changed(state, slot, this.#sets.domains[slot]?.digits(stored) ?? 0n)
      : state;
  }

  resetChanges(state: AbstractState, since: Since): AbstractState {
    return state.with(this.#slot[since], 0n);
  }

  /** The slots that have changed since `resetChanges`, with every other slot empty. */
  changesSince(state: AbstractState, since: Since): AbstractState {
    const changed = state[this.#slot[since]] as Mask;
    return state.map((mask, slot) =>
      slot >= this.#slot.sinceWait ? changed : (changed >> BigInt(slot)) & 1n ? mask : 0n,
    );
  }

  /** A weak update: adds every value that a step or its tools may assign. */
  withGiven(step: Step, state: AbstractState): AbstractState {
    let given = this.#given.get(step);
    if (!given) {
      given = assignmentsOf(this.#ctx, step).flatMap((assignment): [number, Mask][] => {
        const slot = this.#sets.slotOf(assignment.name);
        return slot === undefined ? [] : [[slot, this.#sets.given(assignment, slot)]];
      });
      this.#given.set(step, given);
    }
    return given.reduce((next, [slot, mask]) => this.changed(next, slot, (next[slot] as Mask) | mask), state);
  }

  mayHaveAgent(state: AbstractState): boolean {
    return state[this.#slot.agent] !== NO_AGENT;
  }

  agentsIn(state: AbstractState): Step[] {
    return this.#agents.filter((_, index) => (state[this.#slot.agent] as Mask) & (2n << BigInt(index)));
  }

  /**
   * The state after an Agent step takes the call, and whether that may be a hand-off. The state is undefined if the
   * hand-off limit is certain to be exceeded. Any other step leaves it unchanged.
   */
  takenBy(step: Step, state: AbstractState): { state: AbstractState | undefined; mayBeHandOff: boolean } {
    const index = this.#agents.indexOf(step);
    if (index < 0) return { state, mayBeHandOff: false };
    const own = 2n << BigInt(index);
    const [agents, counts] = [state[this.#slot.agent] as Mask, state[this.#slot.handOffs] as Mask];
    const mayBeHandOff = (agents & ~(NO_AGENT | own)) !== 0n;
    const more = (agents & (NO_AGENT | own) ? counts : 0n) | ((counts << 1n) & (2n * AT_HAND_OFF_LIMIT - 1n));
    if (more === 0n) return { state: undefined, mayBeHandOff };
    const counted = mayBeHandOff ? this.changed(state, this.#slot.handOffs, more) : state;
    return { state: this.changed(counted, this.#slot.agent, own), mayBeHandOff };
  }

  inBriefing(state: AbstractState): AbstractState {
    return state.with(this.#slot.agent, NO_AGENT).with(this.#slot.channel, CHANNELS.phone | UNUSUAL);
  }

  afterLeaving(state: AbstractState): AbstractState {
    return state.with(this.#slot.channel, (state[this.#slot.channel] as Mask) | UNUSUAL);
  }

  onChannel(state: AbstractState, channel: Channel): AbstractState {
    return state.with(
      this.#slot.channel,
      (state[this.#slot.channel] as Mask) & (CHANNELS[channel] | UNUSUAL),
    );
  }

  /** The situations to ask `ruledOut` about. Empty if the call may be in a briefing or the agent may have left. */
  situations(state: AbstractState): Situation[] {
    const mask = state[this.#slot.channel] as Mask;
    const mayBeAtHandOffLimit = (state[this.#slot.handOffs] as Mask) >= AT_HAND_OFF_LIMIT;
    return (["phone", "chat"] as const)
      .filter((channel) => mask & CHANNELS[channel] && !(mask & UNUSUAL))
      .map((channel) => ({ channel, mayBeAtHandOffLimit }));
  }
}
