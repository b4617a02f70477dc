import { Library } from "lucide-react";
import type { ReactElement } from "react";
import { freeName } from "../../utils/unique-names.ts";
import { addLibraryItem } from "../../engine/edits/parts.ts";
import { referenceUses } from "../../engine/edits/uses.ts";
import type { AnyLibraryKind } from "../../engine/kinds/catalog.ts";
import { SubjectList, AddButton } from "../panel/SubjectList.tsx";
import { edit, newId, useProjectContext } from "../state/document.ts";
import { openSubject } from "../state/view.ts";
import { EmptyState } from "../ui/EmptyState.tsx";
import { KindIcon } from "../ui/KindIcon.tsx";
import { Menu } from "../ui/Menu.tsx";
import { libraryItemName, libraryItemSummary } from "../forms/library-words.ts";
import { SecretsEntry } from "../secrets/SecretsEntry.tsx";

function add({ kind, label }: AnyLibraryKind): void {
  const id = newId();
  edit(`Add ${label}`, (project) =>
    addLibraryItem(
      project,
      id,
      kind,
      freeName(label, (each) => project.library.some(({ name }) => name === each)),
    ),
  );
  openSubject({ type: "library", id });
}

export function LibraryPanel(): ReactElement {
  const ctx = useProjectContext();
  const kinds = [...ctx.catalog.libraryKinds.values()];
  const uses = referenceUses(ctx, "library");
  const entries = ctx.project.library.map((item) => {
    const kind = ctx.catalog.libraryKinds.get(item.kind);
    return {
      id: item.id,
      label: libraryItemName(ctx, item),
      detail: libraryItemSummary(ctx, item),
      look: kind ?? ctx.catalog.unknown,
      group: kind?.label ?? "Other",
      uses: uses.get(item.id)?.length ?? 0,
    };
  });
  return (
    <>
      <SubjectList
        type="library"
        name="library"
        entries={entries}
        groups={[...kinds.map(({ label }) => label), "Other"]}
        add={
          <Menu
            align="end"
            trigger={<AddButton aria-label="Add to the library" />}
            items={kinds.map((kind) => ({
              label: kind.label,
              icon: <KindIcon kind={kind} size={20} />,
              onSelect: () => add(kind),
            }))}
          />
        }
      >
        {entries.length === 0 && (
          <EmptyState icon={<Library />} title="The library is empty">
            Build something here once, such as a calendar or a tool that calls your own systems, and use it in
            any agent or step.
          </EmptyState>
        )}
      </SubjectList>
      <SecretsEntry />
    </>
  );
}
