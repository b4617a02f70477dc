import type { KnowledgeBaseConfig } from "../../../nodes/knowledge-base/kind.ts";
import { asText } from "../../../utils/json-text.ts";
import { Fault } from "../../connector.ts";
import { searchByKeywords } from "../../knowledge/keyword-search.ts";
import { searchByMeaning } from "../../knowledge/meaning-search.ts";
import { libraryConnector } from "../library-connector.ts";

export const connector = libraryConnector<KnowledgeBaseConfig>(
  async ({ config, invocation, model, signal }) => {
    const { documents, topK, search } = config;
    const query = asText(invocation.arguments.query);
    if (search === "keywords") return { passages: await searchByKeywords(documents, query, topK) };
    if (!model?.embedder)
      throw new Fault(
        "error",
        "Searching by meaning needs an embedding model. Set one, or search by keywords.",
      );
    return { passages: await searchByMeaning(model.embedder, documents, query, topK, signal) };
  },
);
