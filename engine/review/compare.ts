import type { ProjectContext } from "../kinds/kind.ts";
import { changedCalls, type ChangedCall } from "./compare/changed-calls.ts";
import { changesBetween, type Change } from "./compare/changes.ts";

/** Plain data, so that it can leave a worker. */
export interface Comparison {
  changes: Change[];
  changedCalls: ChangedCall[];
}

export function compare(before: ProjectContext, after: ProjectContext): Comparison {
  const changes = changesBetween(before, after);
  return { changes, changedCalls: changedCalls(before, after, changes) };
}
