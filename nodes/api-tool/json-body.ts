import { parseTemplate, type Placeholder } from "../../expression-lang/index.ts";
import type { Json } from "../../utils/json.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { asText } from "../../utils/json-text.ts";

/** Fills a JSON template. Inside quotes a value is escaped text; outside, it is one JSON value. */
export function fillJson(template: string, valueOf: (placeholder: Placeholder) => Json): Result<string> {
  let json = "";
  let quoted = false;
  let escaped = false;
  for (const part of parseTemplate(template)) {
    if (part.type === "text") {
      for (const character of part.text) {
        if (character === '"' && !escaped) quoted = !quoted;
        escaped = character === "\\" && !escaped;
      }
      json += part.text;
    } else if (escaped)
      return fail(`The JSON body has a backslash just before {{${part.name}}}. Remove or double it.`);
    else json += quoted ? JSON.stringify(asText(valueOf(part))).slice(1, -1) : JSON.stringify(valueOf(part));
  }
  try {
    JSON.parse(json);
    return succeed(json);
  } catch {
    return fail("The JSON body is not valid JSON. Check its quotes, commas and brackets.");
  }
}
