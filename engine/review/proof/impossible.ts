import { excerpt } from "../../../utils/text.ts";
import { showValue } from "../../../expression-lang/index.ts";
import { CALL_LIMITS } from "../../document/limits.ts";
import type { Condition } from "../../document/project.ts";
import { stepName } from "../../kinds/catalog.ts";
import { conditionLabel, exitTarget } from "../../kinds/exits.ts";
import { graphOf, reachableSteps, type Vertex } from "../../kinds/graph.ts";
import type { Exit, ProjectContext } from "../../kinds/kind.ts";
import { assignsOf, namesIn, rulesOf } from "../formulas.ts";
import type { VariableUses } from "../variable-uses.ts";
import { Reachability, silenceOutlastsCall } from "./reach.ts";
import { casesOf, type AbstractState, type Case } from "./values.ts";

export interface Impossibility {
  reason: string;
  /** For a rule that can be true: the earlier rules that shadow it. */
  beatenBy?: Condition[];
}

export interface Proofs {
  /** By step, then exit. */
  exits: Map<string, Map<string, Impossibility>>;
  /** The steps that no call can enter. */
  steps: Set<string>;
  /** The Agent steps that a call can reach only with its hand-offs used up. */
  pastHandOffs: Set<string>;
  /** False only if the step's rule is proven to evaluate without error. */
  canFail(step: string, rule: string): boolean;
}

const MOST_VALUES_NAMED = 5;
const CONTRADICTS_PATH = "Its rule is never true after the rules on the way here.";

function valuesInWords({ sets }: Reachability, name: string, state: AbstractState): string[] {
  const slot = sets.slotOf(name) ?? -1;
  const members = sets.domains[slot]?.members(state[slot] ?? 0n) ?? [];
  if (members.length > MOST_VALUES_NAMED || members.some(({ isRepresentative }) => isRepresentative))
    return [];
  if (members.every(({ value }) => value === null)) return [`${name} is never set before it`];
  return [
    `${name} can only be ${members
      .map(({ value }) => value)
      .sort((a, b) =>
        typeof a === "number" && typeof b === "number" ? a - b : showValue(a) < showValue(b) ? -1 : 1,
      )
      .map(showValue)
      .join(" or ")}`,
  ];
}

function whyNeverTrue(
  reach: Reachability,
  uses: VariableUses,
  rules: Condition[],
  rule: Condition,
  state: AbstractState,
  cases: Case[],
): Impossibility {
  const { sets } = reach;
  const tree = uses.formulas.tree(rule.text);
  if (tree.type === "invalid") return { reason: "Its rule has a mistake, so it always counts as false." };
  const held = sets.split(tree, cases).true;
  if (held.length === 0) {
    if (sets.split(tree, casesOf(sets.anything())).true.length === 0)
      return { reason: "Its rule can never be true." };
    if (sets.split(tree, casesOf(state)).true.length > 0) return { reason: CONTRADICTS_PATH };
    const values = namesIn(tree).flatMap((name) => valuesInWords(reach, name, state));
    return { reason: `Its rule is never true here${values.length > 0 ? `: ${values.join(", and ")}` : ""}.` };
  }
  const earlier = rules.slice(0, rules.indexOf(rule)).map((other) => ({
    other,
    split: sets.split(uses.formulas.tree(other.text), held),
  }));
  const unbeaten = earlier.reduce((left, { other }) => {
    const split = sets.split(uses.formulas.tree(other.text), left);
    return [...split.false, ...split.fails];
  }, held);
  // The state is the join of all paths here, so it may allow values that no single path does.
  if (unbeaten.length > 0) return { reason: "On each way here, its rule is false or an earlier one wins." };
  const alone = earlier.find(({ split }) => split.false.length + split.fails.length === 0);
  const beatenBy = (alone ? [alone] : earlier.filter(({ split }) => split.true.length > 0)).map(
    ({ other }) => other,
  );
  const labels = beatenBy.map((other) => `“${excerpt(conditionLabel(other), 60)}”`).join(" or ");
  return { reason: `Whenever its rule is true, the earlier rule ${labels} is true too and wins.`, beatenBy };
}

function whyNotTaken(
  ctx: ProjectContext,
  reach: Reachability,
  uses: VariableUses,
  { step, exits }: Vertex,
  exit: Exit,
): Impossibility {
  if (!reach.begun.has(step.id))
    return { reason: `Every call has used up its ${CALL_LIMITS.handOffs} hand-offs before it comes here.` };
  const sameAs = exit.onlyAsFallback ? exits.filter(({ fallback }) => fallback === exit.id) : [exit];
  const ruledOut = sameAs.map(({ id }) => reach.reasons.get(step.id)?.get(id)).find(Boolean);
  if (ruledOut) return { reason: `${ruledOut}.` };
  if (exit.onlyAsFallback) return { reason: "Each outcome that it could take has a link of its own." };
  if (exit.type === "silence" && silenceOutlastsCall(ctx, step))
    return { reason: "The call reaches its longest duration before the silence runs out." };
  const rules = rulesOf(ctx, step);
  const rule = rules.find(({ id }) => id === exit.id);
  const state = reach.atRules.get(step.id);
  if (rule && state) return whyNeverTrue(reach, uses, rules, rule, state, reach.calls.casesAt(step, state));
  if (assignsOf(ctx, step))
    return { reason: exit.unlinked ? "None of its updates can fail." : "One of its updates always fails." };
  if (exit.type === "words" && reach.exits.get(step.id)?.has("otherwise"))
    return { reason: "No agent has the call yet, so nobody judges conditions in words." };
  return {
    reason:
      rules.length > 0 ? "One of the step's rules is always true first." : "The step never comes to it.",
  };
}

/** Why an exit is impossible, if that needs no analysis. */
function structuralReason(ctx: ProjectContext, { step }: Vertex, exit: Exit): string | undefined {
  if (exit.never) return `${exit.never}.`;
  if (!exit.unlinked && !exitTarget(ctx, step, exit)) return "It is not linked.";
  const condition = [...(step.conditions ?? []), ...(step.anywhere?.goBack ?? [])].find(
    ({ id }) => id === exit.id,
  );
  return condition?.text.trim() === "" ? "Its condition is empty." : undefined;
}

/** The exits and steps that no call from Start can reach, with a reason for each exit. */
export function proveImpossible(ctx: ProjectContext, uses: VariableUses): Proofs {
  const reach = new Reachability(ctx, uses);
  const linked = reachableSteps(ctx);
  const canFail = (step: string, rule: string): boolean => {
    const state = reach.atRules.get(step);
    return (
      !reach.converged ||
      !state ||
      reach.sets.split(uses.formulas.tree(rule), casesOf(state)).fails.length > 0
    );
  };
  const proofs: Proofs = { exits: new Map(), steps: new Set(), pastHandOffs: new Set(), canFail };
  for (const vertex of graphOf(ctx).vertices.values()) {
    const { step, exits } = vertex;
    const possible = reach.exits.get(step.id);
    if (reach.converged && !possible) proofs.steps.add(step.id);
    if (reach.converged && possible && !reach.begun.has(step.id)) proofs.pastHandOffs.add(step.id);
    const proven = new Map<string, Impossibility>();
    for (const exit of exits) {
      const plain = structuralReason(ctx, vertex, exit);
      const name = stepName(ctx.catalog, step);
      if (plain) proven.set(exit.id, { reason: plain });
      else if (!reach.converged || possible?.has(exit.id)) continue;
      else if (possible) proven.set(exit.id, whyNotTaken(ctx, reach, uses, vertex, exit));
      else if (linked.has(step.id)) proven.set(exit.id, { reason: `Every way to ${name} is impossible.` });
      else proven.set(exit.id, { reason: `No link leads to ${name} from Start.` });
    }
    proofs.exits.set(step.id, proven);
  }
  return proofs;
}
