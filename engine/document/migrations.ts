import type { JsonObject } from "../../utils/json.ts";

export interface Migration {
  name: string;
  /** The format version that it reads. It writes the next one. */
  from: number;
  migrate(project: JsonObject): JsonObject;
}

/** In order, forward only. Each needs a frozen file of its `from` version among the fixtures. */
export const MIGRATIONS: readonly Migration[] = [];
