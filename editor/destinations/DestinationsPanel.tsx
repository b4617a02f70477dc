import { PhoneForwarded, Plus } from "lucide-react";
import type { ReactElement } from "react";
import { addDestination } from "../../engine/edits/parts.ts";
import { referenceUses } from "../../engine/edits/uses.ts";
import { SubjectList } from "../panel/SubjectList.tsx";
import { edit, newId, useDocument, useProjectContext } from "../state/document.ts";
import { openSubject } from "../state/view.ts";
import { Button } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { KindIcon } from "../ui/KindIcon.tsx";
import { destinationLook, destinationName, destinationSummary } from "../forms/destination-words.ts";

function add(): void {
  const id = newId();
  edit("Add destination", (project) => addDestination(project, id, ""));
  openSubject({ type: "destination", id }, ["name"]);
}

export function DestinationsPanel(): ReactElement {
  const ctx = useProjectContext();
  const readOnly = useDocument((state) => state.readOnly);
  const uses = referenceUses(ctx, "destination");
  const entries = ctx.project.destinations.map((destination) => ({
    id: destination.id,
    label: destinationName(destination),
    detail: destinationSummary(ctx, destination),
    icon: <KindIcon kind={destinationLook(destination)} />,
    uses: uses.get(destination.id)?.length ?? 0,
  }));
  return (
    <SubjectList
      type="destination"
      name="destinations"
      entries={entries}
      add={
        <Button icon={<Plus />} aria-label="Add a destination" disabled={readOnly} onClick={add}>
          Add
        </Button>
      }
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
