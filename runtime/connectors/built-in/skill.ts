import { isJsonObject, type Json } from "../../../utils/json.ts";
import { modelView, type ModelMessage } from "../../../engine/run/model-view.ts";
import type { SkillConfig } from "../../../nodes/skill/kind.ts";
import { Fault } from "../../connector.ts";
import { writtenJson } from "../../model/agent.ts";
import { transcriptText } from "../../model/messages.ts";
import { fill, libraryConnector, type Use } from "../library-connector.ts";

/** During a call a skill sees what its agent sees. Afterwards it sees the caller's whole conversation. */
function conversation({ program, state: { context } }: Use<SkillConfig>): ModelMessage[] {
  const whole = { ...context, leg: { ...context.leg, sees: { from: 0 } } };
  return modelView(program, { context: context.request ? context : whole }).messages;
}

export const connector = libraryConnector<SkillConfig>(async (use): Promise<Json> => {
  const { model, config, invocation } = use;
  if (!model) throw new Fault("error", "A skill needs a model, and none is set.");
  const fields = config.responseFields.filter(({ path }) => path.trim() !== "");
  const shape = fields.map(({ path, type }) => `${path} (${type})`).join(", ");
  const system = [
    fill(use, config.instructions),
    shape && `Answer with one JSON object and nothing else. Its fields: ${shape}.`,
  ];
  const given =
    Object.keys(invocation.arguments).length > 0 && `Arguments: ${JSON.stringify(invocation.arguments)}`;
  const text = [`The conversation:\n${transcriptText(conversation(use))}`, given]
    .filter(Boolean)
    .join("\n\n");
  const reply = await model.complete(
    { system: system.filter(Boolean).join("\n\n"), messages: [{ role: "user", text }] },
    use.signal,
  );
  if (fields.length === 0) return reply.text;
  const data = writtenJson(reply.text);
  if (!isJsonObject(data)) throw new Fault("unreadable", "The model did not answer in JSON.");
  return data;
});
