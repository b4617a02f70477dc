import { fail, type Result, succeed } from "../../utils/result.ts";

const DIGIT = /\p{Nd}/u;

/** Unicode keeps every script's digits in runs of ten that start at zero. */
function asciiDigit(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let before = 0;
  while (DIGIT.test(String.fromCodePoint(code - before - 1))) before++;
  return String(before % 10);
}

/**
 * Normalises a short pasted value: strips invisible marks and surrounding spaces or quotes, and converts digits to
 * ASCII.
 */
export function plainText(typed: string): string {
  return typed
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/\p{Nd}/gu, asciiDigit)
    .replace(/^[\s"'“”„‘’«»]+|[\s"'“”„‘’«»]+$/g, "");
}

/** Undefined for an empty field. The number may be followed by `unit`, abbreviated or plural. */
export function readNumber(typed: string, unit = ""): Result<number | undefined> {
  const plural = unit.replace(/^(\w+?)s?\b/, "$1s");
  const text = plainText(typed)
    .replace(/\s*(\p{L}+)$/u, (all, word: string) => (plural.startsWith(word.toLowerCase()) ? "" : all))
    .replace(/[−–]/, "-")
    .replace("٫", ".")
    .replace(/[\s٬]/g, "");
  if (text === "") return succeed(undefined);
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text))
    return fail(`${text} can be read two ways. Write ${text.replace(",", "")} or ${text.replace(",", ".")}.`);
  const grouped = /^[+-]?\d{1,3}(,\d{3})+\.\d*$|^[+-]?\d{1,3}(,\d{3}){2,}$/.test(text);
  const numeral = grouped ? text.replaceAll(",", "") : text.replace(",", ".");
  return /^[+-]?(\d+\.?\d*|\.\d+)$/.test(numeral) && Number.isFinite(Number(numeral))
    ? succeed(Number(numeral))
    : fail("Type a number, such as 3 or 2.5.");
}

/** Parses `9am`, `5.30 PM`, `17h30` or `1730` to a 24-hour time. Undefined if invalid. */
export function readTime(typed: string): string | undefined {
  const text = plainText(typed)
    .toLowerCase()
    .replace(/^noon$/, "12:00");
  const [, hours, minutes = "00", half] =
    /^(\d{1,2})[:.h]?(\d\d)?(?::00)?\s*(?:([ap])\.?\s?m?\.?)?$/.exec(text) ?? [];
  if (hours === undefined || Number(minutes) > 59 || (half && Number(hours) > 12)) return undefined;
  const hour = half ? (Number(hours) % 12) + (half === "p" ? 12 : 0) : Number(hours);
  const time = `${String(hour).padStart(2, "0")}:${minutes}`;
  return time <= "24:00" ? time : undefined;
}

/** Trims text and strips enclosing quotes, which let the user keep outer spaces or enter empty text. */
export function unquoted(typed: string): string {
  const text = typed.replace(/^[\s\p{Cf}]+|[\s\p{Cf}]+$/gu, "");
  return /^["“„‘'«]([^"“”]*)["”“’'»]$/.exec(text)?.[1] ?? text;
}

/** Infers the type of untyped input. Digits that a number would alter, such as 007, stay text. */
export function guessValue(typed: string): string | number | boolean {
  const text = unquoted(typed);
  if (text !== typed.trim() && /["“”‘’']/.test(typed)) return text;
  const plain = plainText(text);
  if (/^(true|false)$/i.test(plain)) return plain.toLowerCase() === "true";
  return /^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(plain) ? Number(plain) : text;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A label as it reads inside a sentence. "API tool" keeps its capitals. */
export function midSentence(label: string): string {
  return /^(\p{Lu}\p{Ll}*\p{Lu}|Python)/u.test(label)
    ? label
    : label.charAt(0).toLowerCase() + label.slice(1);
}
