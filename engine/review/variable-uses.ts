import { variablesIn, type Expression } from "../../expression-lang/index.ts";
import { allSteps } from "../document/lookup.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { usagesOf, variablesReadBy } from "../kinds/usages.ts";
import { projectVariables, type KnownVariable } from "../kinds/variable-scope.ts";
import { Formulas } from "./formulas.ts";

/** How a project's formulas use its variables. */
export class VariableUses {
  readonly formulas = new Formulas();
  readonly known: ReadonlyMap<string, KnownVariable>;
  /** By step: the variables that its formulas, and its tools', read. */
  readonly readAt = new Map<string, string[]>();
  /** By variable: the formulas that read it. */
  readonly readers = new Map<string, Expression[]>();
  /** By variable: the source text of the formulas that assign it. */
  readonly givenBy = new Map<string, Set<string>>();

  constructor(ctx: ProjectContext) {
    this.known = projectVariables(ctx);
    for (const step of allSteps(ctx.project)) {
      const read = new Set<string>();
      for (const usage of usagesOf(ctx.catalog, step)) {
        if (usage.type !== "expression" || !usage.applies) continue;
        if (usage.assignsTo)
          this.givenBy.set(
            usage.assignsTo,
            (this.givenBy.get(usage.assignsTo) ?? new Set<string>()).add(usage.text),
          );
        for (const name of new Set(variablesReadBy(usage))) {
          read.add(name);
          const readers = this.readers.get(name) ?? [];
          readers.push(this.formulas.tree(usage.text));
          this.readers.set(name, readers);
        }
      }
      this.readAt.set(step.id, [...read]);
    }
  }

  /** Whoever starts the call may supply it: it is marked so, or nothing else could ever give it a value. */
  isInput(name: string): boolean {
    const { declared, setBy = [] } = this.known.get(name) ?? {};
    if (declared?.fact) return false;
    return declared?.input === true || (setBy.length === 0 && (declared?.initial ?? null) === null);
  }

  /** These variables, and all that they transitively depend on. */
  withOrigins(names: Iterable<string>): string[] {
    const found = new Set(names);
    for (const name of found)
      for (const source of this.givenBy.get(name) ?? [])
        for (const use of variablesIn(source)) found.add(use.name);
    return [...found];
  }
}
