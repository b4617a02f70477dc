import type { HasOrigin } from "../toolkit/source-info.ts";
import { isJsonObject, type Json } from "../../utils/json.ts";
import type { Step } from "../../engine/document/project.ts";
import type { RoundTripPatch } from "../toolkit/round-trip.ts";

/** A part's source info, stored as `origin.retell`. The keys are part of the project's file format. */
export type RetellInfo = {
  /** The round-trip patch. */
  residue?: RoundTripPatch;
  /** A step's id or a variable's name at import time. It no longer matches after a copy or a rename. */
  of?: string;
  /** The file's id or name, where ours differs. For an agent or a shared component, its id in the account. */
  id?: string;
  /** A variable's name in the file, where that was already legal. */
  named?: string;
  /** The nodes that the edges and examples in a step's patch lead to. */
  leadsTo?: string[];
  /** Retell's name for its type, where two of them become one kind here. */
  type?: string;
  /** The Agent step or subflow whose part of the file held it. */
  home?: string;
  /** `placeholder` has no counterpart in the file. `inline` is a tool defined inside its node or state. */
  role?: "placeholder" | "inline" | "shared" | "system";
  /** The factor by which the file's positions were spread out. */
  scale?: number;
  /** The variables that a multi-prompt edge takes as its parameters. */
  parameters?: string[];
  /** `wiringOf` at import time, for a node whose `always_edge` is only in the patch. */
  wiring?: string;
  /** On an Agent step or a shared component: the file that it came from. */
  file?: FileInfo;
};

export type FileInfo = {
  type: "flow" | "llm" | "component";
  body: RetellInfo;
  /** Absent if the file is the bare body. `settingsKey` is where the agent's settings are, if not at the root. */
  wrapper?: RetellInfo & { key: string; settingsKey?: string };
  /** The other entries of a file that is a list. */
  list?: { before: Json[]; after: Json[] };
};

export function retellInfo(part: HasOrigin | undefined): RetellInfo | undefined {
  const info = part?.origin?.retell;
  return isJsonObject(info) ? info : undefined;
}

/** An imported step already assumes Retell's behaviour, so an export neither adapts nor reports it. */
export function isImported(step: Step): boolean {
  return retellInfo(step) !== undefined;
}

export function isPlaceholder(step: Step): boolean {
  return retellInfo(step)?.role === "placeholder";
}

export function wiringOf({ links, config }: Step): string {
  return JSON.stringify([config.leaves, links.next, links.otherwise]);
}
