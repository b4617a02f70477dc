import { excerpt } from "../../../utils/text.ts";
import { valueOf } from "../../../expression-lang/index.ts";
import { stepName } from "../../kinds/catalog.ts";
import { conditionLabel } from "../../kinds/exits.ts";
import { usagesOf, variablesReadBy } from "../../kinds/usages.ts";
import { FINDING_TITLES } from "../finding-titles.ts";
import { rulesOf } from "../formulas.ts";
import { exitKey, type SearchNode } from "./call-tree.ts";
import type { Explorer } from "./explorer.ts";
import { findingsAt, type FindingDraft } from "./observed-findings.ts";
import { servedChannels } from "./scenarios.ts";
import { TRUE } from "./solve.ts";
import { trapsIn } from "./traps.ts";

type Example = FindingDraft & { node: SearchNode };

/** The budget, in moves, for finding a read of one unset variable, and of all of them. */
const UNSET_MOVES = { each: 120, all: 1200 };

const keyOf = ({ code, step, about }: Omit<FindingDraft, "message">): string => `${code} ${step} ${about}`;

/** Collects findings from the explored calls, and runs further calls to provoke more. */
class Findings {
  readonly found = new Map<string, Example>();
  readonly #explorer: Explorer;
  /** By step: the first node that evaluated a formula there. */
  readonly #evaluatedAt = new Map<string, SearchNode>();
  readonly #served: readonly string[];
  readonly #reported = new Set<string | undefined>();
  readonly #repeats = new Set<string>();
  #read = 0;

  constructor(explorer: Explorer) {
    this.#explorer = explorer;
    this.#served = servedChannels(explorer.ctx);
  }

  add(found: FindingDraft, node: SearchNode | undefined): void {
    if (!node || this.found.has(keyOf(found))) return;
    if (found.oncePerProject && this.#reported.has(found.about)) return void this.#repeats.add(keyOf(found));
    if (found.oncePerProject) this.#reported.add(found.about);
    const onChat = node.state.context.setup.channel === "chat" && this.#served.length > 1;
    this.found.set(keyOf(found), {
      ...found,
      message: (onChat ? "In a chat: " : "") + found.message,
      node,
    });
  }

  gather(): void {
    const { nodes } = this.#explorer.tree;
    const fresh = nodes.slice(this.#read);
    this.#read = nodes.length;
    for (const channel of this.#served) {
      for (const node of fresh.filter(({ state }) => state.context.setup.channel === channel)) {
        for (const found of findingsAt(this.#explorer, node)) this.add(found, node);
        for (const { type, step } of node.events)
          if (type === "formula" && !this.#evaluatedAt.has(step)) this.#evaluatedAt.set(step, node);
      }
    }
  }

  breakFormulas(): void {
    const { ctx, solver, proofs, tree } = this.#explorer;
    for (const [step, node] of this.#evaluatedAt) {
      const rules = rulesOf(ctx, tree.program.plan.step(step)).map(({ text }) => text);
      for (const { type, applies, text: source } of usagesOf(ctx.catalog, tree.program.plan.step(step))) {
        const isRule = rules.includes(source);
        if (type !== "expression" || !applies || (isRule && !proofs.canFail(step, source))) continue;
        if (this.found.has(keyOf({ code: "formula-fails", step, about: source }))) continue;
        const before = rules
          .slice(0, Math.max(0, rules.indexOf(source)))
          .map((text) => ({ source: text, expected: ["false", "fails"] as const }));
        solver.tryAt(node, {
          step,
          formulas: [...before, { source, expected: isRule ? ["fails"] : "breaks" }],
        });
      }
    }
    this.gather();
  }

  seekUnsetVariables(): void {
    const { ctx, uses, tree, search, reached } = this.#explorer;
    const limit = search.effort + UNSET_MOVES.all;
    for (const step of reached.keys()) {
      const read = usagesOf(ctx.catalog, tree.program.plan.step(step)).filter(({ applies }) => applies);
      const spoken = read.filter(({ type }) => type === "template").flatMap(variablesReadBy);
      const tested = read
        .filter(({ type, text }) => type === "expression" && !/null|""/.test(text))
        .flatMap(variablesReadBy);
      for (const name of new Set([...spoken, ...tested])) {
        const { declared, setBy = [] } = uses.known.get(name) ?? {};
        const key = keyOf({ code: "unset-variable", step, about: name });
        const startsSet = declared?.input || declared?.fact || (declared?.initial ?? null) !== null;
        if (
          startsSet ||
          this.found.has(key) ||
          this.#repeats.has(key) ||
          search.effort > limit ||
          (!spoken.includes(name) && setBy.includes(step))
        )
          continue;
        const excludes = ({ state }: SearchNode): boolean =>
          valueOf(state.context.leg.variables, name) !== null;
        const isMet = (node: SearchNode): boolean =>
          findingsAt(this.#explorer, node).some((found) => keyOf(found) === key);
        search.towards({ steps: [step], variables: [], isMet, excludes }, "anywhere", UNSET_MOVES.each, true);
        this.gather();
      }
    }
  }

  /** Reports rules that an earlier one always shadows. Where possible, the example makes the shadowed rule true. */
  addBeatenRules(): void {
    const { ctx, proofs, solver, covered, tree } = this.#explorer;
    for (const [step, node] of this.#evaluatedAt) {
      const rules = rulesOf(ctx, tree.program.plan.step(step));
      for (const rule of rules) {
        const winners = proofs.exits.get(step)?.get(rule.id)?.beatenBy;
        if (!winners || !rules[0]) continue;
        const formulas = [
          { source: rules[0].text, expected: ["true", "false", "fails"] as const },
          { source: rule.text, expected: TRUE },
        ];
        const shown = solver.tryAt(node, { step, formulas });
        const wins = winners.map(({ id }) => exitKey(step, id));
        const example = shown?.exits.some((key) => wins.includes(key))
          ? shown
          : wins.map((key) => covered.get(key)).find(Boolean);
        const label = (condition: typeof rule): string => `“${excerpt(conditionLabel(condition), 60)}”`;
        const name = stepName(ctx.catalog, tree.program.plan.step(step));
        const message = `At ${name}, the rule ${label(rule)} is never taken, because ${winners.map(label).join(" or ")} comes first and is true whenever it is. Move it up, or remove it.`;
        this.add({ code: "rule-beaten", step, about: rule.id, message }, example ?? node);
      }
    }
  }
}

/** Every finding with a call that shows it, the most serious first. */
export function findingsOf(explorer: Explorer): Example[] {
  const findings = new Findings(explorer);
  findings.gather();
  findings.breakFormulas();
  findings.seekUnsetVariables();
  findings.addBeatenRules();
  for (const trap of trapsIn(explorer)) findings.add(trap, explorer.reached.get(trap.step));
  const order = Object.keys(FINDING_TITLES);
  return [...findings.found.values()].sort((a, b) => order.indexOf(a.code) - order.indexOf(b.code));
}
