import MiniSearch from "minisearch";
import type { KnowledgeDocument } from "../../nodes/knowledge-base/kind.ts";
import { WeakCache } from "../../utils/weak-cache.ts";
import { passagesOf, type Passage } from "./passages.ts";

// The editor runs this too, so it must not use Node's APIs.

/** Scripts that are written without spaces are matched a character at a time. */
const UNSPACED = "\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\p{Script=Thai}";
const WORD = new RegExp(`[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, "gu");
/** Every matching term adds to the score, so a spoken question's stop words would outweigh its subject. */
const STOP_WORDS = new Set(
  "a about an and any are as at be by can could do does for from get have how i if in is it long me much my of on or s t that the there this to was we what when where which who why will with would you your".split(
    " ",
  ),
);

function termOf(word: string): string | null {
  const plain = word
    .normalize("NFD")
    .replace(/[\u0300-\u036F]/g, "")
    .toLowerCase();
  return STOP_WORDS.has(plain) ? null : plain.replace(/(?<=[a-z]{3})(?:ies|ing|ed|es|s|e|y)$/, "");
}

type Search = (query: string) => Passage[];

async function index(documents: readonly KnowledgeDocument[]): Promise<Search> {
  const passages = passagesOf(documents);
  const search = new MiniSearch({
    fields: ["text"],
    tokenize: (text) => text.match(WORD) ?? [],
    processTerm: termOf,
  });
  // In chunks, so as not to block the event loop.
  await search.addAllAsync(
    passages.map(({ text }, id) => ({ id, text })),
    { chunkSize: 40 },
  );
  const loosely = {
    prefix: (term: string) => term.length > 3,
    fuzzy: (term: string) => (term.length > 5 ? 1 : false),
  };
  return (query) => search.search(query, loosely).map(({ id }) => passages[id as number] as Passage);
}

const indexes = new WeakCache<readonly KnowledgeDocument[], Promise<Search>>();

export async function searchByKeywords(
  documents: readonly KnowledgeDocument[],
  query: string,
  count: number,
): Promise<Passage[]> {
  const search = await indexes.get(documents, index);
  return search(query.slice(0, 1000)).slice(0, count);
}
