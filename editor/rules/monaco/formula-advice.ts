import { FUNCTIONS, type Token, tokenize } from "../../../expression-lang/index.ts";

/** A variable as the formula editor presents it. */
export interface NamedVariable {
  name: string;
  /** The type's display name. */
  holds: string;
  description?: string;
}

export interface Completion {
  type: "variable" | "function" | "keyword";
  label: string;
  detail: string;
  help?: string;
  /** In Monaco's snippet syntax, where `$1` is where the caret lands. */
  insert: string;
}

const KEYWORD_HELP: Readonly<Record<string, string>> = {
  and: "True when both sides are true.",
  or: "True when either side is true.",
  not: "Turns true into false, and false into true.",
  if: "Chooses between two values: if … then … else ….",
  then: "Comes before the value to use when the “if” is true.",
  else: "Comes before the value to use when the “if” is false.",
  true: "Yes.",
  false: "No.",
  null: "No value: what a variable holds before anything sets it.",
  llm: "Asks the model a question about the conversation. At most one in a formula.",
};
const KEYWORD_SNIPPETS: Readonly<Record<string, string>> = { if: "if $1 then $2 else $3", llm: 'llm: "$1"' };

export function completionsAt(
  source: string,
  offset: number,
  variables: readonly NamedVariable[],
): Completion[] {
  const inWords = tokenize(source).some(
    ({ type, from, to }) =>
      from < offset &&
      (type === "text" ? offset < to : (type === "unclosed-text" || type === "number") && offset <= to),
  );
  if (inWords) return [];
  return [
    ...variables.map(({ name, holds, description }): Completion => ({
      type: "variable",
      label: name,
      detail: holds,
      help: description,
      insert: name,
    })),
    ...FUNCTIONS.map(({ name, signature, description }): Completion => ({
      type: "function",
      label: name,
      detail: signature,
      help: description,
      insert: `${name}($1)`,
    })),
    ...Object.entries(KEYWORD_HELP).map(([word, help]): Completion => ({
      type: "keyword",
      label: word,
      detail: "",
      help,
      insert: KEYWORD_SNIPPETS[word] ?? word,
    })),
  ];
}

/** Hover text for the token at `offset`. */
export function explanationAt(
  source: string,
  offset: number,
  variables: readonly NamedVariable[],
): { token: Token; lines: string[] } | undefined {
  const token = tokenize(source).find(({ from, to }) => from <= offset && offset < to);
  if (token?.type === "keyword") return { token, lines: [KEYWORD_HELP[token.value] ?? ""] };
  const info = token?.type === "function" && FUNCTIONS.find(({ name }) => name === token.value.toLowerCase());
  if (info) return { token, lines: [info.signature, info.description] };
  const variable = token?.type === "variable" && variables.find(({ name }) => name === token.value);
  if (!variable) return undefined;
  return {
    token,
    lines: [`${variable.name}: ${variable.holds}`, ...(variable.description ? [variable.description] : [])],
  };
}
