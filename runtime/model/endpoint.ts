import { createOpenAICompatible, type OpenAICompatibleProvider } from "@ai-sdk/openai-compatible";
import {
  APICallError,
  embedMany,
  extractReasoningMiddleware,
  jsonSchema,
  RetryError,
  streamText,
  tool,
  wrapLanguageModel,
} from "ai";
import type { Json } from "../../utils/json.ts";
import { Fault, statusFault } from "../connector.ts";
import { guardedFetch } from "../http/guarded-fetch.ts";
import { NO_SECRETS, Vault } from "../secrets/vault.ts";
import { sdkMessages } from "./messages.ts";
import type { Completion, ModelSettings, Prompt } from "./model.ts";

/** Generous, because a streamed response takes a few hundred bytes per token, and embedding batches are large. */
const LARGEST_REPLY = 20_000_000;
const LONGEST_TEXT = 20_000;
const TEXTS_PER_REQUEST = 64;

function provider({ baseUrl, apiKey }: ModelSettings, send: typeof fetch): OpenAICompatibleProvider {
  return createOpenAICompatible({
    name: "model",
    baseURL: baseUrl,
    apiKey,
    fetch: guardedFetch(send, { bytes: LARGEST_REPLY }),
  });
}

function faultOf(thrown: unknown, { apiKey = "" }: ModelSettings): Fault {
  const error = RetryError.isInstance(thrown) ? thrown.lastError : thrown;
  const { cause, message = "" } = error as Partial<Error>;
  const known = [error, cause].find((found) => found instanceof Fault);
  if (known) return known;
  const vault = new Vault(NO_SECRETS);
  vault.hide(apiKey);
  const status = APICallError.isInstance(error) ? (error.statusCode ?? 0) : 0;
  return status >= 400
    ? statusFault("The model", status, vault.scrub(message))
    : new Fault("unreadable", `The model's reply could not be used. ${vault.scrub(message)}`);
}

async function stream(
  settings: ModelSettings,
  send: typeof fetch,
  { system, messages, tools = [], mustUseTool }: Prompt,
  signal: AbortSignal,
  onText?: (piece: string) => void,
): Promise<Completion> {
  const offered = tools.map(
    ({ name, description, parameters }) =>
      [
        name,
        tool({ description, inputSchema: jsonSchema({ properties: {}, ...parameters } as object) }),
      ] as const,
  );
  const { fullStream } = streamText({
    // Local reasoning models put their thoughts in the text, and a caller must not hear them.
    model: wrapLanguageModel({
      model: provider(settings, send).chatModel(settings.model),
      middleware: extractReasoningMiddleware({ tagName: "think" }),
    }),
    system,
    messages: sdkMessages(messages, new Set(tools.map(({ name }) => name))),
    ...(tools.length > 0 && {
      tools: Object.fromEntries(offered),
      toolChoice: mustUseTool ? "required" : "auto",
    }),
    maxRetries: 1,
    abortSignal: signal,
    // Errors also arrive as stream parts. The SDK's default handler would log them, API key included.
    onError: () => undefined,
  });
  const completion: Completion = { text: "" };
  for await (const part of fullStream) {
    if (part.type === "error") throw part.error;
    if (part.type === "tool-call") completion.call ??= { name: part.toolName, arguments: part.input as Json };
    if (part.type !== "text-delta") continue;
    completion.text += part.text;
    if (completion.text.length > LONGEST_TEXT)
      throw new Fault("unreadable", `The model wrote more than ${LONGEST_TEXT} characters.`);
    onText?.(part.text);
  }
  signal.throwIfAborted();
  if (!completion.call && completion.text.trim() === "")
    throw new Fault("unreadable", "The model's reply was empty. Check the address and the model's name.");
  return { ...completion, text: completion.text.trim() };
}

export async function complete(
  settings: ModelSettings,
  send: typeof fetch,
  prompt: Prompt,
  signal: AbortSignal,
  onText?: (piece: string) => void,
): Promise<Completion> {
  // Leaving the stream early does not close its connection.
  const done = new AbortController();
  try {
    return await stream(settings, send, prompt, AbortSignal.any([signal, done.signal]), onText);
  } catch (error) {
    const cannotBeForced =
      APICallError.isInstance(error) && error.statusCode === 400 && /tool.choice/i.test(error.message);
    if (prompt.mustUseTool && cannotBeForced)
      return await complete(settings, send, { ...prompt, mustUseTool: false }, signal, onText);
    throw faultOf(error, settings);
  } finally {
    done.abort();
  }
}

export async function embed(
  settings: ModelSettings,
  send: typeof fetch,
  texts: string[],
  signal: AbortSignal,
): Promise<number[][]> {
  const model = provider(settings, send).embeddingModel(settings.embeddingModel ?? "");
  const vectors: number[][] = [];
  try {
    for (let from = 0; from < texts.length; from += TEXTS_PER_REQUEST) {
      const { embeddings } = await embedMany({
        model,
        values: texts.slice(from, from + TEXTS_PER_REQUEST),
        maxRetries: 1,
        abortSignal: signal,
      });
      vectors.push(...embeddings);
    }
  } catch (error) {
    throw faultOf(error, settings);
  }
  if (vectors.length !== texts.length)
    throw new Fault("unreadable", "The model did not embed every passage.");
  return vectors;
}
