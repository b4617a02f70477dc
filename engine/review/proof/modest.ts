import { cast, type Expression, type Value } from "../../../expression-lang/index.ts";
import { allSteps } from "../../document/lookup.ts";
import type { ProjectContext } from "../../kinds/kind.ts";
import { assignmentsOf } from "../../kinds/variable-scope.ts";
import { constantOf, storedDigitsOf, partsOf } from "../formulas.ts";
import type { VariableUses } from "../variable-uses.ts";

// Adding 1 fails for a number that is too large to keep exactly. A number from outside may be one; a counter cannot.

const SMALL = 1e6;
const MOST_DIGITS = 14;

function isSmall(value: Value): boolean {
  const number = cast(value, "number");
  return !number.ok || Math.abs(Number(number.value)) < SMALL;
}

/** Whether it adds a small number to something, or takes one away. */
export function isSmallStep(part: Expression): boolean {
  if (part.type !== "binary" || (part.operator !== "+" && part.operator !== "-")) return false;
  return [part.left, part.right].map(constantOf).some((value) => typeof value === "number" && isSmall(value));
}

/** The variables that start small and change by small steps, so that no call can make them too large. */
export function modestVariables(ctx: ProjectContext, uses: VariableUses): Set<string> {
  const modest = new Set(
    [...uses.readers.keys()].filter((name) => {
      const { fact, initial = null } = uses.known.get(name)?.declared ?? {};
      return !fact && !uses.isInput(name) && isSmall(initial);
    }),
  );
  for (const step of allSteps(ctx.project)) {
    const digits = storedDigitsOf(ctx, step);
    for (const { name, type, source } of assignmentsOf(ctx, step)) {
      const isByFormula = source !== undefined && type === "any";
      if (!isByFormula && !(digits?.variable === name && digits.longest <= MOST_DIGITS)) modest.delete(name);
    }
  }
  const staysModest = (part: Expression): boolean => {
    if (part.type === "literal") return isSmall(part.value);
    if (part.type === "variable") return modest.has(part.name);
    if (part.type === "call") return part.name === "number" || part.name === "text";
    return part.type === "unary" || isSmallStep(part);
  };
  for (let size = Infinity; modest.size < size;) {
    size = modest.size;
    for (const name of modest)
      for (const source of uses.givenBy.get(name) ?? [])
        if (!partsOf(uses.formulas.tree(source)).every(staysModest)) modest.delete(name);
  }
  return modest;
}
