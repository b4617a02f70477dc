import type { Comment } from "../../../engine/document/project.ts";
import { counted } from "../../../utils/text.ts";
import { WeakCache } from "../../../utils/weak-cache.ts";
import { useDocument } from "../../state/document.ts";

const counts = new WeakCache<readonly Comment[], Map<string, number>>();

function countOpen(comments: readonly Comment[]): Map<string, number> {
  const byStep = new Map<string, number>();
  for (const { step, resolved } of comments) if (!resolved) byStep.set(step, (byStep.get(step) ?? 0) + 1);
  return byStep;
}

/** The badge text for a step's unresolved comments. */
export function useCommentBadge(step: string): string | undefined {
  const count = useDocument(({ project }) => counts.get(project.comments, countOpen).get(step));
  return count === undefined ? undefined : counted(count, "comment");
}
