import type { Exporter } from "./format.ts";

export const EXPORT_TARGETS = [
  {
    id: "callboard",
    label: "Callboard project",
    description: "Everything, in one file that Callboard opens and runs.",
    extension: ".callboard.json",
  },
  {
    id: "xstate",
    label: "XState",
    description: "The whole flow as a state machine, for your developers' own code.",
    extension: ".json",
  },
  {
    id: "retell",
    label: "Retell",
    description: "An agent for Retell's dashboard import.",
    extension: ".json",
  },
  { id: "elevenlabs", label: "ElevenLabs", description: "An agent with a workflow.", extension: ".json" },
  { id: "vapi", label: "Vapi", description: "A squad of assistants.", extension: ".json" },
  {
    id: "pipecat",
    label: "Pipecat",
    description: "A flow configuration for Pipecat Flows.",
    extension: ".json",
  },
  { id: "mermaid", label: "Mermaid", description: "A diagram for documents.", extension: ".mmd" },
] as const;

export type TargetId = (typeof EXPORT_TARGETS)[number]["id"];

export const EXPORTERS: Record<TargetId, () => Promise<Exporter>> = {
  callboard: async () => (await import("./callboard/export.ts")).callboardExporter,
  xstate: async () => (await import("./xstate/export.ts")).xstateExporter,
  retell: async () => (await import("./retell/export.ts")).retellExporter,
  elevenlabs: async () => (await import("./elevenlabs/export.ts")).elevenLabsExporter,
  vapi: async () => (await import("./vapi/export.ts")).vapiExporter,
  pipecat: async () => (await import("./pipecat/export.ts")).pipecatExporter,
  mermaid: async () => (await import("./mermaid/export.ts")).mermaidExporter,
};
