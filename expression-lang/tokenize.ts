import { KEYWORDS, NAME_PATTERN } from "./names.ts";
import { findClosingQuote, QUOTE_MARKS, unescape } from "./quoted-text.ts";
import type { Span } from "./tree.ts";

export type TokenType =
  | "number"
  | "text"
  | "unclosed-text"
  | "keyword"
  | "variable"
  | "function"
  | "operator"
  | "punctuation"
  | "invalid";

export interface Token extends Span {
  type: TokenType;
  /** What it means: a keyword in lower case, `>=` for `≥`, text without its quotes and escapes. */
  value: string;
}

const NAME = new RegExp(NAME_PATTERN, "uy");
const NUMERAL = /(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?/iy;
/** Pasted text brings non-breaking spaces, zero-width spaces and direction marks. */
const BLANK = /[\s\u200b\u200e\u200f\u2060]/;
const OPERATOR = /[<>=!]=|[-+*/<>=≥≤≠×÷−–]/y;
const OPERATOR_ALIASES: Readonly<Record<string, string>> = {
  "==": "=",
  "≥": ">=",
  "≤": "<=",
  "≠": "!=",
  "×": "*",
  "÷": "/",
  "−": "-",
  "–": "-",
};
/** Other languages' operators are one invalid token each, so that the parser can suggest ours. */
const FOREIGN_OPERATOR = /&&?|\|\|?|===|!==|<>|=>|=<|\{\{|\}\}/y;
const ANY_CHARACTER = /[^]/uy;

function token(type: TokenType, value: string, from: number, to: number): Token {
  return { type, value, from, to };
}

function readText(source: string, from: number): Token {
  const closing = findClosingQuote(source, from);
  return closing < 0
    ? token("unclosed-text", unescape(source.slice(from + 1)), from, source.length)
    : token("text", unescape(source.slice(from + 1, closing)), from, closing + 1);
}

function readToken(source: string, from: number): Token {
  const read = (type: TokenType, pattern: RegExp): Token | undefined => {
    pattern.lastIndex = from;
    const text = pattern.exec(source)?.[0];
    return text === undefined ? undefined : token(type, text, from, from + text.length);
  };
  if (QUOTE_MARKS.includes(source.charAt(from))) return readText(source, from);
  const word = read("variable", NAME);
  const keyword = KEYWORDS.find((candidate) => candidate === word?.value.toLowerCase());
  if (word) return keyword ? { ...word, type: "keyword", value: keyword } : word;
  const symbol = read("invalid", FOREIGN_OPERATOR) ?? read("operator", OPERATOR);
  if (symbol) return { ...symbol, value: OPERATOR_ALIASES[symbol.value] ?? symbol.value };
  return (
    read("number", NUMERAL) ?? read("punctuation", /[(),:]/y) ?? (read("invalid", ANY_CHARACTER) as Token)
  );
}

/** Splits any text into tokens, in order. Only whitespace lies between them. */
export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  for (let at = 0; at < source.length; at++) {
    if (BLANK.test(source.charAt(at))) continue;
    const [previous, next] = [tokens.at(-1), readToken(source, at)];
    // Only a bracket makes a name a function, which leaves `length` free for a variable.
    if (source[at] === "(" && previous?.type === "variable") previous.type = "function";
    tokens.push(next);
    at = next.to - 1;
  }
  return tokens;
}
