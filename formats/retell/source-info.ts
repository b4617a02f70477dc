import { isJsonObject, type Json, type JsonObject } from "../../utils/json.ts";
import type { Step } from "../../engine/document/project.ts";
import type { RoundTripPatch } from "../toolkit/round-trip.ts";

/** What an imported part keeps under `origin.retell`, for the way back. */
export type RetellInfo = {
  residue?: RoundTripPatch;
  /** A step's own id when it was imported. A copy of the step has another. */
  of?: string;
  /** The file's id or name, where ours differs. For an agent or a shared component, its id in the account. */
  id?: string;
  /** A variable's name when it was imported, where that needed no change. */
  named?: string;
  /** The nodes that a step's kept edges and examples led to. */
  leadsTo?: string[];
  /** Retell's name for its type, where two of them become one kind here. */
  type?: string;
  /** The Agent step or subflow whose part of the file held it. */
  home?: string;
  /** `placeholder` has no counterpart in the file. `inline` is a tool that stood in its node or state. */
  role?: "placeholder" | "inline" | "shared" | "system";
  /** How much further apart the cards stand here. */
  scale?: number;
  /** The variables that a multi-prompt edge takes as its parameters. */
  parameters?: string[];
  /** The links of a step whose node had a special edge that no exit here stands for exactly. */
  wiring?: string;
  /** On the Agent step: the file that it came from. */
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

export function retellInfo(part: { origin?: JsonObject } | undefined): RetellInfo | undefined {
  const info = part?.origin?.retell;
  return isJsonObject(info) ? info : undefined;
}

/** Retell's own ways then hold for it, so there is nothing to make up for. */
export function isImported(step: Step): boolean {
  return retellInfo(step) !== undefined;
}

export function isPlaceholder(step: Step): boolean {
  return retellInfo(step)?.role === "placeholder";
}

export function wiringOf({ links, config }: Step): string {
  return JSON.stringify([config.leaves, links.next, links.otherwise]);
}
