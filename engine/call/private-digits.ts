import type { Json } from "../../utils/json.ts";
import type { Question } from "./request.ts";

// Keypad digits entered while recording is paused reach the flow's variables and tools, but never a model.

const HIDDEN = "[hidden digits]";
/** A shorter entry is a menu choice, and hiding it would hide every 1 and 2 in a prompt. */
const SHORTEST = 3;

/** Redacts each entry from text or JSON, even where its digits are grouped by spaces or dashes. */
export function hideDigits<T extends Json>(value: T, entries: readonly string[]): T {
  if (entries.length === 0) return value;
  const numbers = entries.flatMap((entry) => entry.split(/\D/)).filter(({ length }) => length >= SHORTEST);
  if (numbers.length === 0) return value;
  const spaced = numbers.sort((a, b) => b.length - a.length).map((digits) => digits.split("").join("[ -]?"));
  const pattern = new RegExp(`(?<!\\d)(?:${spaced.join("|")})(?!\\d)`, "g");
  const hide = (_: string, part: unknown): unknown =>
    typeof part === "string"
      ? part.replace(pattern, HIDDEN)
      : typeof part === "number" && numbers.includes(String(part))
        ? HIDDEN
        : part;
  return JSON.parse(JSON.stringify(value), hide) as T;
}

/** Redacts the entries from each part of a question that a model reads. A fixed line is spoken unchanged. */
export function hideInQuestion(question: Question, entries: readonly string[]): Question {
  if (entries.length === 0) return question;
  const hide = (text: string): string => hideDigits(text, entries);
  switch (question.type) {
    case "speech":
      return question.prompt === undefined
        ? question
        : { ...question, prompt: hide(question.prompt), text: hide(question.text) };
    case "write":
      return { ...question, prompt: hide(question.prompt), placeholder: hide(question.placeholder) };
    case "choice":
      return {
        ...question,
        choices: question.choices.map((choice) => ({ ...choice, words: hide(choice.words) })),
      };
    case "extract":
      return {
        ...question,
        wanted: question.wanted.map((field) => ({ ...field, description: hide(field.description) })),
      };
    default:
      return question;
  }
}
