import type { Json } from "../../utils/json.ts";
import { excerpt } from "../../utils/text.ts";
import type { Channel } from "../../engine/document/project.ts";
import type { Call } from "../../engine/kinds/behaviour/call.ts";
import type { ToolSpec } from "../../engine/kinds/kind.ts";

export const HINT_PARAMETER = {
  type: "string",
  description: "A few words that show the visitor what you are doing.",
};

/** A chat shows the text of this note beside its typing dots. */
const HINT_NOTE = "thinking-hint";

/** Returns whether there was a hint to show. */
export function showHint(call: Call, hint: Json | undefined): boolean {
  const text = typeof hint === "string" ? excerpt(hint) : "";
  if (text !== "") call.note(HINT_NOTE, text);
  return text !== "";
}

/** In a chat, adds a required `thinking_hint` argument to a slow tool. */
export function withHint(channel: Channel, example: string, spec: ToolSpec): ToolSpec {
  if (channel !== "chat") return spec;
  const { properties, required } = spec.parameters as { properties: object; required: string[] };
  return {
    ...spec,
    parameters: {
      type: "object",
      properties: { ...properties, thinking_hint: HINT_PARAMETER },
      required: [...required, "thinking_hint"],
    },
    examples: spec.examples?.map((values) => ({ ...values, thinking_hint: example })),
  };
}
