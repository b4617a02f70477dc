import { allSteps } from "../../engine/document/lookup.ts";
import type { Project } from "../../engine/document/project.ts";
import { addDestination, addLibraryItem } from "../../engine/edits/parts.ts";
import { addSubflow } from "../../engine/edits/subflows.ts";
import { stepName } from "../../engine/kinds/catalog.ts";
import type { FieldOf } from "../../engine/kinds/field.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { agentOf } from "../../engine/kinds/traits.ts";
import { destinationName, destinationSummary } from "./destination-words.ts";
import { libraryItemName } from "./library-words.ts";
import { newId } from "../state/document.ts";
import { midSentence } from "../fields/typed-text.ts";

export type Target = Pick<FieldOf<"reference">, "to" | "kinds">;

export interface Choice {
  id: string;
  label: string;
  detail?: string;
}

/** Creates a new target for a reference. */
export interface Maker {
  /** As in "New destination". */
  noun: string;
  make(project: Project, id: string, name: string): Project;
}

export function choicesFor(ctx: ProjectContext, { to, kinds }: Target): Choice[] {
  const { project, catalog } = ctx;
  switch (to) {
    case "destination":
      return project.destinations.map((each) => ({
        id: each.id,
        label: destinationName(each),
        detail: destinationSummary(ctx, each),
      }));
    case "subflow":
      return project.flows.slice(1).map(({ id, name }) => ({ id, label: name || "Unnamed subflow" }));
    case "agent":
      return allSteps(project)
        .filter((step) => agentOf(ctx, step)?.isTransferAgent === false)
        .map((step) => ({ id: step.id, label: stepName(catalog, step) }));
    case "library":
      return project.library
        .filter(({ kind }) => kinds?.includes(kind) ?? true)
        .map((item) => ({
          id: item.id,
          label: libraryItemName(ctx, item),
          detail: catalog.libraryKinds.get(item.kind)?.label,
        }));
  }
}

export function makersFor({ catalog }: ProjectContext, { to, kinds }: Target): Maker[] {
  if (to === "destination") return [{ noun: "destination", make: addDestination }];
  if (to === "subflow")
    return [
      {
        noun: "subflow",
        make: (project, id, name) => addSubflow({ project, catalog }, id, name || "Subflow", newId),
      },
    ];
  if (to === "agent") return [];
  return [...catalog.libraryKinds.values()]
    .filter(({ kind }) => kinds?.includes(kind) ?? true)
    .map(({ kind, label }) => ({
      noun: midSentence(label),
      make: (project, id, name) => addLibraryItem(project, id, kind, name),
    }));
}
