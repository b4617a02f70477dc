import { type ExpressionProblem, replaceWith, shorten } from "./problems.ts";
import type { Span } from "./tree.ts";
import { CAST_NAMES, type ValueType } from "./values.ts";

export const KEYWORDS: readonly string[] = [
  "if",
  "then",
  "else",
  "and",
  "or",
  "not",
  "true",
  "false",
  "null",
  "llm",
];

/** The variables that an expression or a template may read. */
export interface Scope {
  /** Undefined for a name that nothing declares or sets. */
  typeOf(name: string): ValueType | "any" | undefined;
  names(): Iterable<string>;
}

const RESERVED = new Set([...KEYWORDS, ...Object.values(CAST_NAMES)]);
export const NAME_PATTERN = "[\\p{L}_][\\p{L}\\p{M}\\p{Nd}_]*";
const NAME = new RegExp(`^${NAME_PATTERN}$`, "u");

/** Why this cannot name a variable, if it cannot. */
export function nameProblem(name: string): string | undefined {
  if (name === "") return "Give the variable a name.";
  if (RESERVED.has(name.toLowerCase()))
    return `“${name}” has its own meaning in formulas. Try ${toVariableName(name)}.`;
  if (NAME.test(name)) return undefined;
  const rule = /^\d/.test(name)
    ? "cannot start with a digit"
    : "can hold only letters, digits and underscores";
  return `A variable's name ${rule}. Try ${shorten(toVariableName(name))}.`;
}

/** A legal name close to any text. A legal name stays as it is. */
export function toVariableName(text: string): string {
  const joined = text
    .split(/[^\p{L}\p{M}\p{Nd}_]+/u)
    .filter(Boolean)
    .join("_");
  if (joined === "") return "value";
  if (RESERVED.has(joined.toLowerCase())) return `${joined}_value`;
  return NAME.test(joined) ? joined : `_${joined}`;
}

/** The Damerau-Levenshtein distance between two words, or Infinity if it is over `most`. */
function editDistance(a: string, b: string, most: number): number {
  if (Math.abs(a.length - b.length) > most) return Infinity;
  let start = 0;
  while (start < a.length && a[start] === b[start]) start++;
  if (start === a.length || start === b.length) return Math.abs(a.length - b.length);
  if (most === 0) return Infinity;
  const after = (skipA: number, skipB: number): number =>
    editDistance(a.slice(start + skipA), b.slice(start + skipB), most - 1);
  const swapped = a[start] === b[start + 1] && a[start + 1] === b[start];
  return 1 + Math.min(after(1, 1), after(1, 0), after(0, 1), swapped ? after(2, 2) : Infinity);
}

/** The name that was most likely meant, if any is close. Letter case and underscores count for nothing. */
export function nearestName(name: string, names: Iterable<string>): string | undefined {
  const simplify = (word: string): string => word.toLowerCase().replaceAll("_", "");
  const typed = simplify(name);
  const allowed = Math.floor(typed.length / 3);
  let best = 4;
  let nearest: string | undefined;
  for (const candidate of names) {
    if (candidate === name) continue;
    const simple = simplify(candidate);
    // A misspelling seldom starts wrongly, so a name that starts alike is allowed one more edit.
    const startsAlike = typed.length > 3 && simple.startsWith(typed.slice(0, 2));
    const most = Math.min(best - 1, allowed + Number(startsAlike));
    const distance = editDistance(typed, simple, most);
    if (distance > most) continue;
    nearest = candidate;
    if (distance === 0) break;
    best = distance;
  }
  return nearest;
}

/** `written` is the span of the name alone, which a fix replaces. */
export function unknownVariable(
  name: string,
  span: Span,
  scope: Scope,
  written: Span = span,
): ExpressionProblem {
  const nearest = nearestName(name, scope.names());
  const advice =
    nearest === undefined ? "Add it as a variable, or check the spelling." : `Did you mean ${nearest}?`;
  return {
    code: "unknown-variable",
    message: `Nothing sets a variable called ${shorten(name)}. ${advice}`,
    name,
    from: span.from,
    to: span.to,
    ...(nearest !== undefined && { fix: replaceWith(written, nearest) }),
  };
}
