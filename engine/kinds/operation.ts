import type { Json, JsonObject } from "../../utils/json.ts";
import type { ValueType } from "../../expression-lang/index.ts";
import type { LibraryItem } from "../document/project.ts";
import type { OutsideOutcome } from "../call/request.ts";
import type { Call } from "./behaviour/call.ts";
import { configOf } from "./catalog.ts";
import type { ProjectContext, ToolSpec } from "./kind.ts";
import type { Service } from "./service.ts";

/** A part of a response that goes into a variable. An empty path is the whole response. */
export interface ResponseField {
  path: string;
  variable: string;
  type: ValueType;
}

export interface LibraryTool extends ToolSpec {
  /** Its original name, where that is not a valid tool name for a model. */
  listedAs?: string;
  /** The response used when there is no connector. */
  sample: Json;
  /** Arguments that come from templates, and that the model never sees. */
  fixed?: readonly { name: string; value: string; schema: JsonObject }[];
}

/** The editor's extra actions for an item, besides its form. */
export type Workbench = "curl" | "test" | "run" | "discover" | "documents" | "conversation";

/** How a library item is used in a call: as a tool of an agent, or by a step. */
export interface Operation<C> {
  /** Whether a request may be repeated depends on the item, so `changesSomething` says that. */
  service: Omit<Service, "repeatable">;
  tools(config: C, item: LibraryItem): LibraryTool[];
  /** The ways that it can fail. */
  failures: readonly OutsideOutcome[];
  workbench: readonly Workbench[];
  responseFields?(config: C): readonly ResponseField[];
  /** Why it can never run during a call, in a few words. */
  unavailable?(config: C): string | undefined;
  /** It runs once the call is over, for the agents that hold it. */
  runsAfterCall?(config: C): boolean;
  /** A hash of the request. The item counts as tested while its `tested` setting equals this. */
  fingerprint?(config: C): string;
  /** It has real side effects, such as booking or sending, so only a production call may run it. */
  changesSomething?(config: C, tool: string): boolean;
  /** The hosts that its secrets are sent to. The secret's owner must approve each. */
  hosts?(config: C): string[];
  /** Variables that it reads other than through its templates. */
  reads?(config: C): string[];
  /** What its connector needs beside the arguments and the variables that its templates read. */
  payload?(config: C, call: Call): JsonObject;
}

export interface Usable {
  item: LibraryItem;
  config: object;
  operation: Operation<object>;
}

/** An item with its operation, if it is one that a call can use. */
export function usable(
  { catalog }: Pick<ProjectContext, "catalog">,
  item: LibraryItem | undefined,
): Usable | undefined {
  const kind = item && catalog.libraryKinds.get(item.kind);
  return item && kind?.operation && { item, config: configOf(kind, item), operation: kind.operation };
}

/** Whether it has yet to pass Test, which is required to switch it on or to use it in a live call. */
export function isUntested({ item, config, operation }: Usable): boolean {
  return operation.fingerprint !== undefined && operation.fingerprint(config) !== item.config.tested;
}
