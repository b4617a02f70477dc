import type { ReactElement } from "react";
import type { Destination } from "../../engine/document/project.ts";
import { deletePart } from "../../engine/edits/parts.ts";
import { referenceUses } from "../../engine/edits/uses.ts";
import { useSubjectProblems } from "../fields/owner.ts";
import { Panel, Section } from "../panel/Panel.tsx";
import { DeleteButton, Uses } from "../panel/Uses.tsx";
import { useProjectContext } from "../state/document.ts";
import { destinationLook, destinationName } from "../forms/destination-words.ts";
import { DestinationFields } from "../forms/DestinationFields.tsx";

export function DestinationPanel({ destination }: { destination: Destination }): ReactElement {
  const ctx = useProjectContext();
  const name = destinationName(destination);
  const uses = referenceUses(ctx, "destination").get(destination.id) ?? [];
  return (
    <Panel
      look={destinationLook(destination)}
      title={name}
      caption="Destination"
      description="Somewhere a call can be sent. An agent picks it by name, and never supplies the number."
      problems={useSubjectProblems("destination", destination.id)}
      actions={
        <DeleteButton
          name={name}
          uses={uses}
          effect="These steps will no longer send calls there."
          remove={() => deletePart(ctx, "destination", destination.id)}
        />
      }
      footer={
        <Uses
          uses={uses}
          none="Nothing sends calls here yet. Pick it in a Transfer step, or in an agent's transfer tool."
        />
      }
    >
      <Section>
        <DestinationFields destination={destination} />
      </Section>
    </Panel>
  );
}
