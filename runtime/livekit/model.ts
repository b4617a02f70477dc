import { llm } from "@livekit/agents";
import { jsonOrText } from "../../utils/json-text.ts";
import { Fault } from "../connector.ts";
import { sdkMessages } from "../model/messages.ts";
import type { Completion, Model, Prompt } from "../model/model.ts";

function chatContext({ system, messages, tools = [] }: Prompt): llm.ChatContext {
  const items: llm.ChatItem[] = [llm.ChatMessage.create({ role: "system", content: system })];
  for (const { role, content } of sdkMessages(messages, new Set(tools.map(({ name }) => name)))) {
    if (typeof content === "string") {
      items.push(llm.ChatMessage.create({ role: role === "assistant" ? role : "user", content }));
      continue;
    }
    for (const part of content) {
      if (part.type !== "tool-call" && part.type !== "tool-result") continue;
      const call = { callId: part.toolCallId, name: part.toolName };
      if (part.type === "tool-call")
        items.push(llm.FunctionCall.create({ ...call, args: JSON.stringify(part.input) }));
      else if (part.output.type === "text")
        items.push(llm.FunctionCallOutput.create({ ...call, output: part.output.value, isError: false }));
    }
  }
  return new llm.ChatContext(items);
}

/** Adapts any LiveKit LLM to the runtime's `Model`. LiveKit runs none of the tools: the machine does. */
export function liveKitModel(model: llm.LLM): Model {
  return {
    async complete(prompt, signal, onText) {
      signal.throwIfAborted();
      const tools = (prompt.tools ?? []).map(({ name, description, parameters }) =>
        llm.tool({
          name,
          description,
          parameters: { properties: {}, ...parameters, type: "object" },
          execute: async () => undefined,
        }),
      );
      const stream = model.chat({
        chatCtx: chatContext(prompt),
        ...(tools.length > 0 && { toolCtx: tools, toolChoice: prompt.mustUseTool ? "required" : "auto" }),
      });
      const close = (): void => stream.close();
      // A failed stream ends without throwing. The cause arrives as the LLM's error event.
      let cause = "Its reply was empty.";
      const noteCause = ({ error }: { error: Error }): void => void (cause = error.message);
      const completion: Completion = { text: "" };
      signal.addEventListener("abort", close);
      model.on("error", noteCause);
      try {
        for await (const { delta } of stream) {
          const [call] = delta?.toolCalls ?? [];
          if (call) completion.call ??= { name: call.name, arguments: jsonOrText(call.args || "{}") };
          if (!delta?.content) continue;
          completion.text += delta.content;
          onText?.(delta.content);
        }
      } finally {
        signal.removeEventListener("abort", close);
        model.off("error", noteCause);
        close();
      }
      const text = completion.text.trim();
      if (!completion.call && text === "")
        throw new Fault("unreadable", `The model gave no answer. ${cause}`);
      return { ...completion, text };
    },
  };
}
