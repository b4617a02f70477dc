import { PhoneForwarded } from "lucide-react";
import type { ReactElement } from "react";
import { addDestination } from "../../engine/edits/parts.ts";
import { referenceUses } from "../../engine/edits/uses.ts";
import { SubjectList, AddButton } from "../panel/SubjectList.tsx";
import { edit, newId, useProjectContext } from "../state/document.ts";
import { openSubject } from "../state/view.ts";
import { EmptyState } from "../ui/EmptyState.tsx";
import { destinationLook, destinationName, destinationSummary } from "../forms/destination-words.ts";

function add(): void {
  const id = newId();
  edit("Add destination", (project) => addDestination(project, id, ""));
  openSubject({ type: "destination", id }, ["name"]);
}

export function DestinationsPanel(): ReactElement {
  const ctx = useProjectContext();
  const uses = referenceUses(ctx, "destination");
  const entries = ctx.project.destinations.map((destination) => ({
    id: destination.id,
    label: destinationName(destination),
    detail: destinationSummary(ctx, destination),
    look: destinationLook(destination),
    uses: uses.get(destination.id)?.length ?? 0,
  }));
  return (
    <SubjectList
      type="destination"
      name="destinations"
      entries={entries}
      add={<AddButton aria-label="Add a destination" onClick={add} />}
    >
      {entries.length === 0 && (
        <EmptyState icon={<PhoneForwarded />} title="No destinations yet">
          A destination is a person, a team or another agent that a call can be sent to. Add one here, or type
          its name in a Transfer step.
        </EmptyState>
      )}
    </SubjectList>
  );
}
