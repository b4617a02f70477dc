import type { StateValue } from "xstate";
import { UniqueNames } from "../../utils/unique-names.ts";
import type { CallContext, Leg } from "../call/state.ts";
import { END_REASONS, type EndReason } from "../call/trace.ts";
import { flowOfStep } from "../document/lookup.ts";
import type { Step } from "../document/project.ts";
import type { Route } from "../kinds/behaviour/routes.ts";
import type { Behaviour } from "../kinds/behaviour/phase.ts";
import type { CallPlan } from "../kinds/behaviour/plan.ts";
import { stepName } from "../kinds/catalog.ts";
import { phasesOf } from "./phases.ts";

/** The final states of a briefing. Any other reason for its end leads to `failed`. */
export const BRIEFING_ENDINGS: readonly EndReason[] = [
  "transfer_bridged",
  "transfer_cancelled",
  "briefing_timeout",
  "destination_hangup",
];

const RESERVED = [
  "call",
  "idle",
  "holding",
  "failed",
  ...Object.keys(END_REASONS),
  ...Object.getOwnPropertyNames(Object.prototype),
];

/** Readable state keys, by id. XState reads dots, hashes and backslashes as paths, ids and escapes. */
function stateKeys(named: readonly [id: string, name: string][]): Map<string, string> {
  const names = new UniqueNames(RESERVED, " ");
  const plain = (name: string): string =>
    name
      .replace(/[.#\\›\s]+/g, " ")
      .trim()
      .slice(0, 60);
  return new Map(named.map(([id, name]) => [id, names.take(plain(name) || "Unnamed")]));
}

export interface StateKeys {
  flows: ReadonlyMap<string, string>;
  steps: ReadonlyMap<string, string>;
}

export function stateKeysOf({ ctx, graph }: CallPlan): StateKeys {
  const flows = ctx.project.flows.map(({ id, name }, at): [string, string] => [
    id,
    name || (at === 0 ? "Main" : "Subflow"),
  ]);
  const steps = [...graph.vertices].map(([id, { step }]): [string, string] => [
    id,
    stepName(ctx.catalog, step),
  ]);
  return { flows: stateKeys(flows), steps: stateKeys(steps) };
}

/** The state that a call is in, from the step and phase that each of its legs stands at. */
export function stateValueOf(plan: CallPlan, { leg, held }: CallContext): StateValue {
  const { flows, steps } = stateKeysOf(plan);
  const at = ({ step, frames }: Leg, inner: StateValue = frames[0]?.phase ?? ""): StateValue => ({
    [flows.get(flowOfStep(plan.ctx.project, step ?? "")?.id ?? "") ?? ""]: {
      [steps.get(step ?? "") ?? ""]: inner,
    },
  });
  if (!held) return at(leg);
  return at(held, { [held.frames[0]?.phase ?? ""]: leg.frames.length > 0 ? at(leg) : "holding" });
}

/** The states that one leg can be in: the whole project for the caller's, or the steps of one briefing. */
export class Region {
  readonly plan: CallPlan;
  readonly keys: StateKeys;
  /** The transfer whose briefing this is. */
  readonly transfer: string | null;
  /** Each step in it, with its phases. */
  readonly phases: ReadonlyMap<string, Behaviour<object>>;

  constructor(plan: CallPlan, keys: StateKeys, transfer: string | null, steps: Iterable<string>) {
    this.plan = plan;
    this.keys = keys;
    this.transfer = transfer;
    this.phases = new Map([...steps].map((id) => [id, phasesOf(plan, plan.step(id), transfer !== null)]));
  }

  get steps(): Step[] {
    return [...this.phases.keys()].map((id) => this.plan.step(id));
  }

  get anywhere(): Route[] {
    return this.plan.anywhereRoutes(this.transfer);
  }

  /** The XState id of one of its states. A step may be in several briefings, and has a state in each. */
  idOf(key: string): string {
    return this.transfer === null ? key : `${this.keys.steps.get(this.transfer)} › ${key}`;
  }

  /** The target of a transition to a step, or to one of its phases. */
  target(step: string, phase?: string): string {
    return `#${this.idOf(this.keys.steps.get(step) ?? "")}${phase ? `.${phase}` : ""}`;
  }

  /** The target of a transition that ends the leg. */
  ending(reason: EndReason): string {
    return `#${this.idOf(this.transfer === null || BRIEFING_ENDINGS.includes(reason) ? reason : "failed")}`;
  }
}
