import type { Json } from "../../utils/json.ts";
import { cutText } from "../../utils/text.ts";

/** What a tool brings back stays in the model's context for the rest of the call. */
const MOST_CHARACTERS = 20_000;

/** Web content as text for the model, truncated to the limit. */
export function pageText(data: Json): string {
  const text = typeof data === "string" ? data : JSON.stringify(data);
  if (text.length <= MOST_CHARACTERS) return text;
  return `${cutText(text, MOST_CHARACTERS)}\n\n(The rest was too long to include.)`;
}
