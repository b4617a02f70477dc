import type { ReactElement } from "react";
import type { LibraryItem } from "../../engine/document/project.ts";
import { deletePart } from "../../engine/edits/parts.ts";
import { referenceUses } from "../../engine/edits/uses.ts";
import { useSubjectProblems } from "../fields/owner.ts";
import { Panel, Section } from "../panel/Panel.tsx";
import { DeleteButton, Uses } from "../panel/Uses.tsx";
import { useProjectContext } from "../state/document.ts";
import { libraryItemName } from "../forms/library-words.ts";
import { LibraryItemFields } from "../forms/LibraryItemFields.tsx";

export function LibraryItemPanel({ item }: { item: LibraryItem }): ReactElement {
  const ctx = useProjectContext();
  const kind = ctx.catalog.libraryKinds.get(item.kind);
  const name = libraryItemName(ctx, item);
  const uses = referenceUses(ctx, "library").get(item.id) ?? [];
  return (
    <Panel
      look={kind ?? ctx.catalog.unknown}
      title={name}
      caption={name === kind?.label ? "In the library" : kind?.label}
      description={
        kind?.description ?? "This version of Callboard does not know this kind of item. It is kept as it is."
      }
      problems={useSubjectProblems("library", item.id)}
      actions={
        <DeleteButton
          name={name}
          uses={uses}
          effect="These fields will be left empty."
          remove={() => deletePart(ctx, "library", item.id)}
        />
      }
      footer={
        <Uses uses={uses} none="Nothing uses it yet. Pick it in a step, or in one of an agent's tools." />
      }
    >
      <Section>
        <LibraryItemFields item={item} />
      </Section>
    </Panel>
  );
}
