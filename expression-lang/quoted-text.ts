const CURLY_DOUBLE = "“”„";
const CURLY_SINGLE = "‘’‚";
export const QUOTE_MARKS = `"'${CURLY_DOUBLE}${CURLY_SINGLE}`;

const ESCAPED = new RegExp(`\\\\(u[0-9a-fA-F]{4}|[nrt\\\\${QUOTE_MARKS}])`, "g");
const CONTROLS: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };
const APOSTROPHE = /^\p{L}’\p{L}$/u;

/** Any text as a string literal that parses back the same. The escapes are JSON's, except `\b` and `\f`. */
export function quote(text: string): string {
  return JSON.stringify(text).replace(/\\./g, (escape) =>
    escape === "\\b" ? "\\u0008" : escape === "\\f" ? "\\u000c" : escape,
  );
}

/** A backslash that begins no escape is an ordinary character. */
export function unescape(written: string): string {
  if (!written.includes("\\")) return written;
  return written.replace(ESCAPED, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(parseInt(code.slice(1), 16)) : (CONTROLS[code] ?? code),
  );
}

function findMark(source: string, start: number, marks: string): number {
  for (let at = start; at < source.length; at++) {
    const character = source.charAt(at);
    if (character === "\\") at++;
    else if (marks.includes(character)) {
      if (character !== "’" || !APOSTROPHE.test(source.slice(at - 1, at + 2))) return at;
    }
  }
  return -1;
}

/**
 * Where the text that opens at `start` closes, or -1. A quote of the same style (straight or curly) closes it, so
 * the other style can appear inside. Failing that the other style does, since pasting often curls only one of a pair.
 */
export function findClosingQuote(source: string, start: number): number {
  const opening = source.charAt(start);
  const double = opening === '"' || CURLY_DOUBLE.includes(opening);
  const straight = double ? '"' : "'";
  const curly = double ? CURLY_DOUBLE : CURLY_SINGLE;
  const same = findMark(source, start + 1, opening === straight ? straight : curly);
  return same >= 0 ? same : findMark(source, start + 1, opening === straight ? curly : straight);
}
