import type { Json } from "../utils/json.ts";
import { isElevenLabsFile } from "./elevenlabs/recognise.ts";
import type { Importer } from "./format.ts";
import { isPipecatFile } from "./pipecat/recognise.ts";
import { findRetellBody } from "./retell/recognise.ts";
import { findVapiBody } from "./vapi/recognise.ts";

export interface Source {
  id: string;
  label: string;
  /** Sniffs the content. It runs for every vendor, so it imports nothing heavy. */
  recognises(file: Json): boolean;
  load(): Promise<Importer>;
}

/** Every format that is imported. The first that recognises a file reads it. */
export const SOURCES: readonly Source[] = [
  {
    id: "retell",
    label: "Retell",
    recognises: (file) => findRetellBody(file) !== undefined,
    load: async () => (await import("./retell/import.ts")).retellImporter,
  },
  {
    id: "pipecat",
    label: "Pipecat",
    recognises: isPipecatFile,
    load: async () => (await import("./pipecat/import.ts")).pipecatImporter,
  },
  {
    id: "elevenlabs",
    label: "ElevenLabs",
    recognises: isElevenLabsFile,
    load: async () => (await import("./elevenlabs/import.ts")).elevenLabsImporter,
  },
  {
    id: "vapi",
    label: "Vapi",
    recognises: (file) => findVapiBody(file) !== undefined,
    load: async () => (await import("./vapi/import.ts")).vapiImporter,
  },
];
