import { valueAt, type Json } from "./json.ts";

// Matches a JSON string, or an integer that may be too long for a double. Many services have such ids.
const STRING_OR_LONG_NUMBER = /"(?:[^"\\]+|\\.)*"|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g;

/** Like `JSON.parse`, but an integer that would lose precision becomes a string. */
export function parseExactly(text: string): Json {
  const value = JSON.parse(text) as Json;
  if (!/\d{16}/.test(text)) return value;
  const quoted = (found: string): string =>
    found.startsWith('"') || Number.isSafeInteger(Number(found)) ? found : `"${found}"`;
  return JSON.parse(text.replace(STRING_OR_LONG_NUMBER, quoted)) as Json;
}

export function jsonOrText(text: string): Json {
  try {
    return parseExactly(text);
  } catch {
    return text;
  }
}

export function asText(value: Json | undefined): string {
  return typeof value === "string"
    ? value
    : value === undefined || value === null
      ? ""
      : JSON.stringify(value);
}

/** The value at a path such as `a.b[0].c`, `$.a` or `a["x.y"]`. A list or an object comes as its JSON text. */
export function fieldAt(response: Json | undefined, path: string): string | number | boolean | null {
  const steps = path
    .trim()
    .replace(/^\$(?=[.[]|$)/, "")
    .matchAll(/\[(["'])(.*?)\1\]|[^.[\]]+/g);
  const value = valueAt(
    response,
    Array.from(steps, (step) => step[2] ?? step[0]),
  ) as Json | undefined;
  return value === undefined || value === null
    ? null
    : typeof value === "object"
      ? JSON.stringify(value)
      : value;
}
