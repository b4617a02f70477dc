import type { Comment } from "../../../engine/document/project.ts";
import { counted } from "../../../utils/text.ts";
import { useDocument } from "../../state/document.ts";

const counts = new WeakMap<readonly Comment[], Map<string, number>>();

function openCounts(comments: readonly Comment[]): Map<string, number> {
  let found = counts.get(comments);
  if (!found) {
    counts.set(comments, (found = new Map()));
    for (const { step, resolved } of comments) if (!resolved) found.set(step, (found.get(step) ?? 0) + 1);
  }
  return found;
}

/** What a card says of the comments on it that are not resolved. */
export function useCommentBadge(step: string): string | undefined {
  const count = useDocument(({ project }) => openCounts(project.comments).get(step));
  return count === undefined ? undefined : counted(count, "comment");
}
