import type { Json } from "../../../utils/json.ts";
import { excerpt } from "../../../utils/text.ts";

const LONGEST = 120;
const LEAD_IN = 30;

export function quoted(text: string): string {
  return `“${excerpt(text, LONGEST)}”`;
}

function inWords(value: Json | undefined): string {
  if (value === undefined || value === null || value === "") return "nothing";
  if (typeof value === "boolean") return value ? "on" : "off";
  if (typeof value === "number") return String(value);
  if (Array.isArray(value) && value.every((item) => typeof item === "string"))
    return inWords(value.join(", "));
  return quoted(typeof value === "string" ? value : JSON.stringify(value));
}

/** Two values in words. Of two long texts it shows the part where they differ. */
export function contrast(before: Json | undefined, after: Json | undefined): [string, string] {
  if (
    typeof before !== "string" ||
    typeof after !== "string" ||
    Math.max(before.length, after.length) <= LONGEST
  )
    return [inWords(before), inWords(after)];
  let shared = 0;
  while (shared < before.length && before[shared] === after[shared]) shared++;
  const from = shared > LEAD_IN ? before.lastIndexOf(" ", shared - LEAD_IN) + 1 : 0;
  const start = shared - from > LONGEST / 2 ? shared - LEAD_IN : from;
  const part = (text: string): string => inWords((start > 0 ? "…" : "") + text.slice(start));
  return [part(before), part(after)];
}

/** Adds a full stop, unless the words end in a question or a quotation that has its own. */
export function sentence(words: string): string {
  return /[.?!]”?$/.test(words) ? words : `${words}.`;
}
