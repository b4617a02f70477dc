import { createHash } from "node:crypto";
import type { KnowledgeDocument } from "../../nodes/knowledge-base/kind.ts";
import type { Model } from "../model/model.ts";
import { passagesOf, type Passage } from "./passages.ts";

type Embedder = NonNullable<Model["embedder"]>;

const DOCUMENTS_KEPT = 1000;
const EMBEDDING_MILLISECONDS = 600_000;

/** Keyed by model and content, so that editing a project embeds only the documents that changed. */
const embedded = new Map<string, Promise<number[][]>>();

function vectorsOf(embedder: Embedder, passages: readonly Passage[]): Promise<number[][]> {
  const texts = passages.map(({ text }) => text);
  const key = createHash("sha256")
    .update(JSON.stringify([embedder.id, texts]))
    .digest("hex");
  let vectors = embedded.get(key);
  if (!vectors) {
    // Not the search's signal: embedding continues after a timeout, so that the next search can use it.
    vectors = embedder.embed(texts, AbortSignal.timeout(EMBEDDING_MILLISECONDS));
    vectors.catch(() => embedded.delete(key));
    embedded.set(key, vectors);
    if (embedded.size > DOCUMENTS_KEPT) embedded.delete(embedded.keys().next().value as string);
  }
  return vectors;
}

function dot(a: readonly number[], b: readonly number[]): number {
  return a.reduce((sum, value, index) => sum + value * (b[index] ?? 0), 0);
}

export async function searchByMeaning(
  embedder: Embedder,
  documents: readonly KnowledgeDocument[],
  query: string,
  count: number,
  signal: AbortSignal,
): Promise<Passage[]> {
  const [asked = []] = await embedder.embed([query], signal);
  const scored: { passage: Passage; score: number }[] = [];
  for (const document of documents) {
    const passages = passagesOf([document]);
    for (const [index, vector] of (await vectorsOf(embedder, passages)).entries())
      scored.push({
        passage: passages[index] as Passage,
        score: dot(asked, vector) / (Math.sqrt(dot(vector, vector)) || 1),
      });
  }
  return scored
    .sort((a, b) => b.score - a.score)
    .slice(0, count)
    .map(({ passage }) => passage);
}
