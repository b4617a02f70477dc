// Messages and fixes for formulas written in the syntax of another language, or in plain English.
import { BUILT_IN_NAMED, type FunctionInfo } from "./functions.ts";
import { nearestName } from "./names.ts";
import { type ExpressionProblem, type Fix, replaceWith, shorten } from "./problems.ts";
import { quote } from "./quoted-text.ts";
import type { Token } from "./tokenize.ts";
import type { BinaryOperator, Span } from "./tree.ts";

export const NOT_FILLED_IN = "Part of this is not filled in yet. Fill it in, or remove it.";

const LLM_EXAMPLE = 'llm: "Is the caller upset?"';

export const FOREIGN_OPERATORS: Readonly<Record<string, BinaryOperator>> = {
  "&&": "and",
  "&": "and",
  "||": "or",
  "|": "or",
  "===": "=",
  "!==": "!=",
  "<>": "!=",
  "=>": ">=",
  "=<": "<=",
};

const FOREIGN_FUNCTIONS = new Map(
  Object.entries({
    str: "text",
    string: "text",
    int: "number",
    float: "number",
    boolean: "bool",
    len: "length",
    includes: "contains",
  }),
);

export function syntaxProblem({ from, to }: Span, message: string, fix?: Fix): ExpressionProblem {
  return { code: "syntax", message, from, to, ...(fix && { fix }) };
}

export function foreignOperator(source: string, token: Token, ours: string): ExpressionProblem {
  const isWord = /[a-z]/.test(ours);
  const before = isWord && /[^\s(]/.test(source.charAt(token.from - 1)) ? " " : "";
  const after = isWord && /\S/.test(source.charAt(token.to)) ? " " : "";
  const fix = { ...replaceWith(token, ours), insert: before + ours + after };
  return syntaxProblem(token, `Write “${ours}” in place of “${token.value}”.`, fix);
}

export function askTheModel(span: Span, question: string): ExpressionProblem {
  if (question === "")
    return syntaxProblem(span, `Give the model a question in quotes, as in ${LLM_EXAMPLE}.`);
  const form = `llm: ${quote(question)}`;
  return syntaxProblem(span, `To ask the model, write ${shorten(form)}.`, replaceWith(span, form));
}

/** Whether a source that does not parse reads as a sentence. */
export function isPlainSpeech(source: string): boolean {
  const speech = source.trim();
  if (!/^\p{L}/u.test(speech) || /[=<>+*(){}&|]|\s-|\bllm\b|^if\b.*\bthen\b/is.test(speech)) return false;
  return (
    speech.endsWith("?") ||
    (/^[\p{L}\d\s'’,.-]+$/u.test(speech) &&
      !/\b(and|or|not)\b/i.test(speech) &&
      speech.split(/\s+/).length > 3)
  );
}

/** A token that stands where the formula could have ended. */
export function strayToken(source: string, token: Token, previous: Token | undefined): ExpressionProblem {
  const written = shorten(source.slice(token.from, token.to));
  const say = (message: string): ExpressionProblem => syntaxProblem(token, message);
  if (written === ")") return say("This “)” closes nothing. Remove it, or add a “(” before it.");
  if (written === "…") return say(NOT_FILLED_IN);
  if (written === "?")
    return say(`A formula has no “?”. Ask the model with ${LLM_EXAMPLE}, or choose with if … then … else ….`);
  if (written === "," && previous?.type === "number")
    return say("Write numbers without commas, and with a point for decimals, as in 1250.5.");
  if (written === "." && previous?.type === "variable")
    return say("A variable's name cannot hold a dot. If this is text, put it in quotes.");
  if (token.type === "keyword" && (token.value === "then" || token.value === "else"))
    return say(`This “${written}” has no “if”. Write if … then … else ….`);
  if (token.type === "invalid" || token.type === "punctuation")
    return say(`“${written}” has no meaning here. Remove it, or put it in quotes if it is text.`);
  const info = BUILT_IN_NAMED.get(written.toLowerCase());
  if (info?.required === 2) return say(`Write ${info.name} first, as in ${info.signature}.`);
  if (previous?.type === "number" && previous.to === token.from)
    return say(
      `“${written}” cannot follow a number directly. A variable's name cannot start with a digit, and text needs quotes.`,
    );
  return say(
    `Something is missing before “${written}”. Add an operator such as “=”, “+” or “and”, or put text in quotes.`,
  );
}

export function unknownFunction(token: Token): ExpressionProblem {
  const names = [...BUILT_IN_NAMED.keys()];
  const meant = FOREIGN_FUNCTIONS.get(token.value.toLowerCase()) ?? nearestName(token.value, names);
  const advice = meant ? `Did you mean ${meant}()?` : `The functions are ${names.join(", ")}.`;
  return syntaxProblem(
    token,
    `There is no function called ${shorten(token.value)}. ${advice}`,
    meant ? replaceWith(token, meant) : undefined,
  );
}

export function wrongArgumentCount(
  call: Span,
  { name, required, parameters, signature }: FunctionInfo,
): ExpressionProblem {
  const most = parameters.length;
  const count = required === most ? `${most}` : `${required} or ${most}`;
  return syntaxProblem(
    call,
    `${name}() takes ${count} ${most === 1 ? "value" : "values"}. Write ${signature}.`,
  );
}
