import type { ReactElement } from "react";
import type { LibraryItem } from "../../engine/document/project.ts";
import { configOf } from "../../engine/kinds/catalog.ts";
import { field } from "../../engine/kinds/field.ts";
import { usable } from "../../engine/kinds/operation.ts";
import { FieldView } from "./FieldView.tsx";
import { FormView } from "./FormView.tsx";
import { pathKey } from "../fields/owner.ts";
import { PartOwner } from "./PartOwner.tsx";
import { useProjectContext } from "../state/document.ts";
import { ItemActions, ItemContents } from "../workbench/Workbench.tsx";

const NAME = field.text("Name", { required: true });

/** Shown in the item's own panel, and in place under any field that picks it. */
export function LibraryItemFields({ item }: { item: LibraryItem }): ReactElement {
  const ctx = useProjectContext();
  const kind = ctx.catalog.libraryKinds.get(item.kind);
  const used = usable(ctx, item);
  return (
    <PartOwner
      type="library"
      id={item.id}
      named={item.name || "A library item"}
      locals={kind?.locals?.(configOf(kind, item))}
    >
      {used && <ItemActions key={item.id} used={used} />}
      <FieldView field={NAME} value={item.name} path={["name"]} />
      {kind && (
        <div data-path={pathKey(item, ["config"])}>
          <FormView form={kind.form} values={item.config} mount="library" path={["config"]} />
        </div>
      )}
      {used && <ItemContents key={`${item.id} contents`} used={used} />}
    </PartOwner>
  );
}
