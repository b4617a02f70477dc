import { findStep } from "../document/lookup.ts";
import type { Destination, LibraryItem, Project } from "../document/project.ts";
import { exitsOf } from "../kinds/exits.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { unlink } from "./links.ts";
import { referenceUses, rewriteUsages } from "./uses.ts";

// Destinations and library items: the parts of a project that steps pick by id.

export function addDestination(project: Project, id: string, name: string): Project {
  const destination: Destination = { id, name, whenToUse: "", type: "phone", live: "", test: "" };
  return { ...project, destinations: [...project.destinations, destination] };
}

export function addLibraryItem(project: Project, id: string, kind: string, name: string): Project {
  const item: LibraryItem = { id, kind, name, config: {} };
  return { ...project, library: [...project.library, item] };
}

/** `changed`, without the links of any exits that the change removed from a step. */
export function withoutLostLinks(before: ProjectContext, changed: Project, stepId: string): Project {
  const [was, is] = [findStep(before.project, stepId), findStep(changed, stepId)];
  if (!was || !is) return changed;
  const kept = new Set(exitsOf({ ...before, project: changed }, is).map(({ id }) => id));
  return exitsOf(before, was).reduce(
    (project, { id }) => (kept.has(id) ? project : unlink(project, stepId, id)),
    changed,
  );
}

/** Deletes it, and clears every field that references it. */
export function deletePart(ctx: ProjectContext, type: "destination" | "library", id: string): Project {
  const emptied = rewriteUsages(ctx, (usage) =>
    usage.type === "reference" && usage.to === type && usage.text === id ? undefined : usage.text,
  );
  const list = type === "destination" ? "destinations" : "library";
  const removed = { ...emptied, [list]: emptied[list].filter((part) => part.id !== id) };
  return (referenceUses(ctx, type).get(id) ?? []).reduce(
    (project, { location }) => ("step" in location ? withoutLostLinks(ctx, project, location.step) : project),
    removed,
  );
}
