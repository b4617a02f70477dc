import type { Json } from "../../utils/json.ts";
import type { ToolSpec } from "../../engine/kinds/kind.ts";
import type { ModelMessage } from "../../engine/run/model-view.ts";

export interface Prompt {
  system: string;
  messages: readonly ModelMessage[];
  tools?: readonly ToolSpec[];
  /** Requires a tool call instead of a text reply. */
  mustUseTool?: boolean;
}

export interface Completion {
  text: string;
  /** The first tool that it called. Arguments that were not JSON come as their text. */
  call?: { name: string; arguments: Json };
}

/** A language model. A failure is thrown as a `Fault`. */
export interface Model {
  complete(prompt: Prompt, signal: AbortSignal, onText?: (piece: string) => void): Promise<Completion>;
  /** Absent when no embedding model is set. Vectors can be compared only under one `id`. */
  embedder?: { id: string; embed(texts: string[], signal: AbortSignal): Promise<number[][]> };
}

/** Any OpenAI-compatible endpoint. */
export interface ModelSettings {
  /** Up to and including the version, as in http://localhost:11434/v1. */
  baseUrl: string;
  model: string;
  embeddingModel?: string;
  apiKey?: string;
}

/** The SDK is loaded lazily, on the first request. */
export function openModel(settings: ModelSettings, send: typeof fetch = fetch): Model {
  const { baseUrl, embeddingModel } = settings;
  return {
    complete: async (...asked) => (await import("./endpoint.ts")).complete(settings, send, ...asked),
    embedder: embeddingModel
      ? {
          id: `${baseUrl} ${embeddingModel}`,
          embed: async (...asked) => (await import("./endpoint.ts")).embed(settings, send, ...asked),
        }
      : undefined,
  };
}
