import { excerpt } from "../../utils/text.ts";

const SPEAKER =
  /^(?:(?:if|when|once|after) )?(?:the )?(?:(caller|user|customer|visitor|patient|client|person|lead|prospect|destination)|they) /i;

/** The verb that a condition begins with, and how the caller would put it. */
const VERBS: readonly (readonly [RegExp, string])[] = [
  [/^(?:asks?|is asking|ha(?:s|ve) (?:a )?questions?) about /i, "I have a question about "],
  [/^(?:asks?|requests?|wants?|would like|wish(?:es)?) to /i, "I'd like to "],
  [/^(?:asks? for|requests?|wants?|would like) /i, "I'd like "],
  [/^needs? /i, "I need "],
  [/^(?:does not|doesn't|do not|don't) /i, "I don't "],
  [/^(?:cannot|can't) /i, "I can't "],
  [/^can /i, "I can "],
  [/^(?:is|are) /i, "I'm "],
  [/^ha(?:s|ve) (?=an? |no )/i, "I have "],
  [/^agrees? to /i, "Yes, I agree to "],
  [/^(?:agrees?|accepts?|confirms?|says? yes)$/i, "Yes"],
  [/^(?:declines?|refuses?|says? no)$/i, "No"],
];

/** Later clauses have their own verbs, which the rewrite would leave in the wrong person. */
const FURTHER_CLAUSE = /[,;(]|\.\s| (?:and|or|but) (?=\w+s\b|(?:the|they|he|she)\b)/;

/** Something that a caller might say to meet a condition. Where no sentence can be made, a stage direction. */
export function fittingWords(condition: string): string {
  const text = condition.trim().replace(/\s+/g, " ").replace(/\.$/, "");
  const [clause = ""] = SPEAKER.test(text) ? text.replace(SPEAKER, "").split(FURTHER_CLAUSE) : [];
  const verb = VERBS.find(([pattern]) => pattern.test(clause));
  if (!verb || /\b(?:they|them|he|she)\b/i.test(clause))
    return `(${excerpt(text.replace(/^if /i, ""), 140)})`;
  return `${clause
    .trimEnd()
    .replace(...verb)
    .replace(/\b(?:their|his)\b/g, "my")}.`;
}
