import { BookOpen } from "lucide";
import { counted, excerpt } from "../../utils/text.ts";
import { error, warning } from "../../engine/document/problem.ts";
import { field, type ConfigOf } from "../../engine/kinds/field.ts";
import { defineLibraryKind } from "../../engine/kinds/kind.ts";
import { descriptionField } from "../use-tool/arguments.ts";
import { LOCAL_FAILURES } from "../use-tool/response.ts";
import { toolName } from "../use-tool/tool-name.ts";

/** Documents are stored in the project, which is saved at every edit, so they must stay small. */
export const KNOWLEDGE_LIMITS = { fileBytes: 20_000_000, characters: 2_000_000, documents: 200 } as const;

const form = {
  description: {
    ...descriptionField,
    label: "What it covers",
    placeholder: "Delivery times, returns and refunds.",
  },
  documents: field.list(
    "Documents",
    "document",
    { name: field.text("Name"), text: field.text("Text") },
    { hidden: true, max: KNOWLEDGE_LIMITS.documents },
  ),
  topK: field.number("Passages per search", {
    initial: 3,
    min: 1,
    max: 10,
    integer: true,
    help: "More give the model more to go on, and make its prompt longer.",
  }),
  search: field.select("Search by", [
    { value: "keywords", label: "Keywords", help: "Needs no model." },
    {
      value: "meaning",
      label: "Meaning",
      help: "Sends the documents to the embedding model in the live settings.",
    },
  ]),
};

export type KnowledgeBaseConfig = ConfigOf<typeof form>;
export type KnowledgeDocument = KnowledgeBaseConfig["documents"][number];

export function charactersIn(documents: readonly KnowledgeDocument[]): number {
  return documents.reduce((sum, { text }) => sum + text.length, 0);
}

export const knowledgeBase = defineLibraryKind({
  kind: "knowledge-base",
  label: "Knowledge base",
  description: "Documents that an agent can search during a call.",
  icon: BookOpen,
  colour: "amber",
  group: "Tools",
  form,
  summary: ({ documents }) => counted(documents.length, "document"),
  check({ documents }) {
    if (documents.length === 0)
      return [warning("no-documents", "It has no documents, so every search finds nothing. Add one.")];
    return charactersIn(documents) > KNOWLEDGE_LIMITS.characters
      ? [
          error(
            "too-long",
            "Its documents hold more than 2 million characters. Remove one, or split the base in two.",
          ),
        ]
      : [];
  },
  operation: {
    service: {
      id: "knowledge",
      builtIn: { label: "Knowledge bases", sends: "Searches on this machine; by meaning, through the model" },
    },
    tools: ({ description, documents }, { name }) => [
      {
        name: toolName(`search ${name}`),
        description: `Search the documents in "${name}". ${description}`.trim(),
        parameters: {
          type: "object",
          properties: { query: { type: "string", description: "What to look for" } },
          required: ["query"],
        },
        sample: {
          passages: documents
            .slice(0, 1)
            .map((document) => ({ document: document.name, text: excerpt(document.text, 400) })),
        },
      },
    ],
    failures: LOCAL_FAILURES,
    workbench: ["documents"],
  },
});
