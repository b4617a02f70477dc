import { loopback, type Loopback } from "../http/loopback.testing.ts";

export interface ChatRequest {
  messages: { role: string; content: string | null }[];
  tools?: { function: { name: string; parameters: object } }[];
  tool_choice?: string;
}

export type Turn = string | { tool: string; arguments: object | string };

export function offers(request: ChatRequest, tool: string): boolean {
  return request.tools?.some(({ function: { name } }) => name === tool) ?? false;
}

/** A scripted endpoint that streams chat completions, and embeds by `embed`, in OpenAI's wire format. */
export function modelEndpoint(
  turn: (request: ChatRequest) => Turn,
  { embed = (_text: string): number[] => [1], afterWord = async (_word: string): Promise<void> => {} } = {},
): Promise<Loopback> {
  return loopback(async ({ url, body }, response) => {
    if (url.endsWith("/embeddings"))
      return {
        data: (JSON.parse(body) as { input: string[] }).input.map((text, index) => ({
          index,
          embedding: embed(text),
        })),
      };
    const reply = turn(JSON.parse(body) as ChatRequest);
    const send = (delta: object, finish_reason: string | null = null): boolean =>
      response.write(
        `data: ${JSON.stringify({ id: "c", object: "chat.completion.chunk", choices: [{ index: 0, delta, finish_reason }] })}\n\n`,
      );
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    if (typeof reply === "string") {
      for (const content of reply.split(/(?<= )/)) {
        send({ content });
        await afterWord(content);
      }
    } else {
      const given = typeof reply.arguments === "string" ? reply.arguments : JSON.stringify(reply.arguments);
      send({
        tool_calls: [
          { index: 0, id: "call_1", type: "function", function: { name: reply.tool, arguments: given } },
        ],
      });
    }
    send({}, typeof reply === "string" ? "stop" : "tool_calls");
    return response.end("data: [DONE]\n\n");
  });
}
