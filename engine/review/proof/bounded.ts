import { cast, type Expression, type Value } from "../../../expression-lang/index.ts";
import { allSteps } from "../../document/lookup.ts";
import type { ProjectContext } from "../../kinds/kind.ts";
import { assignmentsOf } from "../../kinds/variable-scope.ts";
import { constantOf, storedDigitsOf, partsOf } from "../formulas.ts";
import type { VariableUses } from "../variable-uses.ts";

// Adding 1 fails for a number too large to represent exactly. An input may be that large; a bounded counter cannot.

const SMALL = 1e6;
const MOST_DIGITS = 14;

function isSmall(value: Value): boolean {
  const number = cast(value, "number");
  return !number.ok || Math.abs(Number(number.value)) < SMALL;
}

/** Whether it adds or subtracts a small constant. */
export function isSmallStep(part: Expression): boolean {
  if (part.type !== "binary" || (part.operator !== "+" && part.operator !== "-")) return false;
  return [part.left, part.right].map(constantOf).some((value) => typeof value === "number" && isSmall(value));
}

/** The variables that start small and change only by small steps, so that no call can make them overflow. */
export function boundedVariables(ctx: ProjectContext, uses: VariableUses): Set<string> {
  const bounded = new Set(
    [...uses.readers.keys()].filter((name) => {
      const { fact, initial = null } = uses.known.get(name)?.declared ?? {};
      return !fact && !uses.isInput(name) && isSmall(initial);
    }),
  );
  for (const step of allSteps(ctx.project)) {
    const digits = storedDigitsOf(ctx, step);
    for (const { name, type, source } of assignmentsOf(ctx, step)) {
      const isByFormula = source !== undefined && type === "any";
      if (!isByFormula && !(digits?.variable === name && digits.longest <= MOST_DIGITS)) bounded.delete(name);
    }
  }
  const staysBounded = (part: Expression): boolean => {
    if (part.type === "literal") return isSmall(part.value);
    if (part.type === "variable") return bounded.has(part.name);
    if (part.type === "call") return part.name === "number" || part.name === "text";
    return part.type === "unary" || isSmallStep(part);
  };
  for (let size = Infinity; bounded.size < size;) {
    size = bounded.size;
    for (const name of bounded)
      for (const source of uses.givenBy.get(name) ?? [])
        if (!partsOf(uses.formulas.tree(source)).every(staysBounded)) bounded.delete(name);
  }
  return bounded;
}
