import { nameProblem, type Scope, unknownVariable } from "./names.ts";
import { placeholdersIn, qualifiedName, replacePlaceholders, unclosedPlaceholders } from "./placeholders.ts";
import { LIMITS, type ExpressionProblem, replaceSpans, replaceWith, shorten } from "./problems.ts";
import type { Span } from "./tree.ts";
import { toText, valueOf, type Variables } from "./values.ts";
import type { VariableUse } from "./variables.ts";

/** Fills each placeholder once. One with no value gives empty text and is listed in `unset`, as is any secret. */
export function renderTemplate(template: string, variables: Variables): { text: string; unset: string[] } {
  const unset = new Set<string>();
  let room = LIMITS.filledText;
  const text = replacePlaceholders(template, (placeholder) => {
    // The dot in a secret's prefix makes it an illegal variable name, so it never has a value.
    const name = qualifiedName(placeholder);
    const value = nameProblem(name) ? null : valueOf(variables, name);
    if (value === null) unset.add(name);
    const filled = toText(value).slice(0, room);
    room -= filled.length;
    return filled;
  });
  return { text, unset: [...unset] };
}

function variablePlaceholders(text: string): VariableUse[] {
  return placeholdersIn(text).flatMap(({ type, ...use }) => (type === "variable" ? use : []));
}

function nameSpan(text: string, use: VariableUse): Span {
  const from = text.indexOf(use.name, use.from);
  return { from, to: from + use.name.length };
}

/** Every placeholder with a legal name, in order. */
export function templateVariables(text: string): VariableUse[] {
  return variablePlaceholders(text).filter(({ name }) => !nameProblem(name));
}

/** Keeps the spaces inside the braces. `from` need not be legal, so an importer can fix another product's names. */
export function renameInTemplate(text: string, from: string, to: string): string {
  const uses = variablePlaceholders(text).filter(({ name }) => name === from && name !== "");
  return replaceSpans(
    text,
    uses.map((use) => nameSpan(text, use)),
    () => to,
  );
}

export function checkTemplate(text: string, scope: Scope): ExpressionProblem[] {
  const problems: ExpressionProblem[] = [];
  for (const use of variablePlaceholders(text)) {
    const illegal = nameProblem(use.name);
    if (illegal) {
      const message = `{{${shorten(use.name)}}} names no variable, so it is left out. ${illegal}`;
      problems.push({ code: "unknown-variable", message, ...use });
    } else if (!scope.typeOf(use.name))
      problems.push(unknownVariable(use.name, use, scope, nameSpan(text, use)));
  }
  for (const { name, ...span } of unclosedPlaceholders(text)) {
    const closed = `{{${name}}}`;
    const message = `These braces are not closed. Write ${shorten(closed)}.`;
    problems.push({ code: "syntax", message, ...span, fix: replaceWith(span, closed) });
  }
  return problems;
}
