import { applyFix, build, type Expression, parse, print, tokenize } from "../../expression-lang/index.ts";

// An empty picker is stored as "…", which is a syntax error. So an incomplete rule is reported as a problem instead
// of silently meaning something else, and it reopens as the same incomplete rows.

const BLANK = "…";
const STAND_IN = "__blank__";

export function variableOrBlank(name: string): Expression {
  return build.variable(name || BLANK);
}

/** The variable's name, empty for a blank, or undefined if the expression is not a variable. */
export function nameIn(part: Expression | undefined): string | undefined {
  if (part?.type !== "variable") return undefined;
  return part.name === STAND_IN ? "" : part.name;
}

function blanksIn(source: string): { from: number; to: number }[] {
  return tokenize(source).filter(({ type, value }) => type === "invalid" && value === BLANK);
}

/** Undefined if the formula has a mistake that pickers would hide. */
export function parseWithBlanks(source: string): Expression | undefined {
  const filled = blanksIn(source).reduceRight(
    (text, blank) => applyFix(text, { ...blank, label: "", insert: STAND_IN }),
    source,
  );
  const { tree, problems } = parse(filled);
  // An empty question is an error too, but it round-trips.
  return problems.length === 0 || print(tree) === filled ? tree : undefined;
}
