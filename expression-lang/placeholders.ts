import { NAME_PATTERN } from "./names.ts";
import type { Span } from "./tree.ts";

// The one parser for `{{…}}`. No other module matches braces in a template.

/** The span includes the braces. `name` is whatever was typed, legal or not. */
export type Placeholder = Span & { type: "variable" | "secret"; name: string };
export type TemplatePart = { type: "text"; text: string } | Placeholder;

export interface TemplateSyntax {
  /** Reads `{{a_{{b}}}}` as one placeholder named `a_{{b}}`, as Retell does. */
  nested?: boolean;
}

export const SECRET_PREFIX = "vars.";

// The innermost pair of braces, so that `{"id":{{id}}}` keeps its own.
const PLACEHOLDER = /\{\{([^{}]*)\}\}/g;
const NESTED_PLACEHOLDER = /\{\{((?:[^{}]|\{\{[^{}]*\}\})*)\}\}/g;
const UNCLOSED = new RegExp(`\\{\\{\\s*(${NAME_PATTERN})(?:\\s*\\})?`, "gu");

/** Covers variables' names too. */
const SECRET_CHARACTER = "[\\p{L}\\p{M}\\p{N}_.-]";
const SECRET_NAME = new RegExp(`^${SECRET_CHARACTER}{1,100}$`, "u");
const REST_OF_NAME = new RegExp(`^(?:${SECRET_CHARACTER}| )*\\}\\}`, "u");
const HALF_TYPED = new RegExp(`\\{(?:\\{+${SECRET_CHARACTER}*\\}?)?$`, "u");

/** Whether a secret can be stored under this name. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

export function placeholdersIn(text: string, { nested }: TemplateSyntax = {}): Placeholder[] {
  return Array.from(text.matchAll(nested ? NESTED_PLACEHOLDER : PLACEHOLDER), (match) => {
    const span = { from: match.index, to: match.index + match[0].length };
    const name = (match[1] ?? "").trim();
    return name.startsWith(SECRET_PREFIX) && name !== SECRET_PREFIX
      ? { type: "secret", name: name.slice(SECRET_PREFIX.length), ...span }
      : { type: "variable", name, ...span };
  });
}

export function parseTemplate(text: string): TemplatePart[] {
  const parts: TemplatePart[] = [];
  let to = 0;
  for (const placeholder of placeholdersIn(text)) {
    if (placeholder.from > to) parts.push({ type: "text", text: text.slice(to, placeholder.from) });
    parts.push(placeholder);
    to = placeholder.to;
  }
  if (to < text.length) parts.push({ type: "text", text: text.slice(to) });
  return parts;
}

/** Replaces in one pass, so a replacement is never parsed. `written` is the placeholder's source text. */
export function replacePlaceholders(
  text: string,
  replace: (placeholder: Placeholder, written: string) => string,
  syntax?: TemplateSyntax,
): string {
  let result = "";
  let to = 0;
  for (const placeholder of placeholdersIn(text, syntax)) {
    result += text.slice(to, placeholder.from);
    to = placeholder.to;
    result += replace(placeholder, text.slice(placeholder.from, to));
  }
  return result + text.slice(to);
}

export function hasPlaceholder(text: string): boolean {
  return placeholdersIn(text).length > 0;
}

/** The placeholder that makes up the whole text, if one does. */
export function solePlaceholder(text: string): Placeholder | undefined {
  return placeholdersIn(text).find(({ from, to }) => to - from === text.length);
}

/** The distinct names of the secrets that a text refers to. */
export function secretsIn(text: string): string[] {
  return [...new Set(placeholdersIn(text).flatMap(({ type, name }) => (type === "secret" ? name : [])))];
}

/** What stands between the braces: the name, with a secret's prefix. */
export function qualifiedName({ type, name }: Pick<Placeholder, "type" | "name">): string {
  return type === "secret" ? SECRET_PREFIX + name : name;
}

export function printPlaceholder(placeholder: Pick<Placeholder, "type" | "name">): string {
  return `{{${qualifiedName(placeholder)}}}`;
}

export function secretPlaceholder(name: string): string {
  return printPlaceholder({ type: "secret", name });
}

/** Each `{{name` or `{{name}` that lacks its closing braces. */
export function unclosedPlaceholders(text: string): (Span & { name: string })[] {
  const outside = replacePlaceholders(text, (_, written) => "#".repeat(written.length));
  return Array.from(outside.matchAll(UNCLOSED), ({ 0: written, 1: name = "", index: from }) => ({
    name,
    from,
    to: from + written.length,
  }));
}

/** The `{{…` around the caret, for completion: what is typed so far, and the span that a chosen name replaces. */
export function openPlaceholder(text: string, caret: number): (Span & { search: string }) | undefined {
  const typed = /\{\{([^{}\n]{0,64})$/.exec(text.slice(Math.max(0, caret - 66), caret));
  if (!typed) return undefined;
  return {
    search: (typed[1] ?? "").trim(),
    from: caret - typed[0].length,
    to: caret + (REST_OF_NAME.exec(text.slice(caret))?.[0].length ?? 0),
  };
}

/** The text without a placeholder that is still being typed at its end. */
export function withoutHalfTyped(text: string): string {
  return text.replace(HALF_TYPED, "");
}
