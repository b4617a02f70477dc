import type { Problem } from "../../engine/document/problem.ts";
import { updateValueAt } from "../../utils/json.ts";
import { findStep } from "../../engine/document/lookup.ts";
import { addCompanions } from "../../engine/edits/companions.ts";
import { withoutLostLinks } from "../../engine/edits/parts.ts";
import { updateStep } from "../../engine/edits/steps.ts";
import { configOf, kindOf } from "../../engine/kinds/catalog.ts";
import { type Owner, projectOwner } from "../fields/owner.ts";
import { currentContext, newId } from "../state/document.ts";

export function stepOwner(id: string, problems: readonly Problem[]): Owner {
  return projectOwner(
    id,
    problems,
    (project, path, update, { dropsExits }) => {
      const { catalog } = currentContext();
      const step = findStep(project, id);
      const changed = updateStep(project, id, (before) => updateValueAt(before, path, update));
      if (!step || changed === project) return project;
      if (dropsExits) return withoutLostLinks({ project, catalog }, changed, id);
      // Companions are added only by the edit that first requires them, so deleted ones stay deleted.
      const kind = kindOf(catalog, step);
      return kind.step?.companions?.(configOf(kind, step))
        ? changed
        : addCompanions({ project: changed, catalog }, id, newId);
    },
    "step",
  );
}
