import type { LibraryItem } from "../../engine/document/project.ts";
import { configOf } from "../../engine/kinds/catalog.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { isUntested, usable } from "../../engine/kinds/operation.ts";
import { midSentence } from "../fields/typed-text.ts";

export function libraryItemName({ catalog }: ProjectContext, item: LibraryItem): string {
  return item.name.trim() || `Unnamed ${midSentence(catalog.libraryKinds.get(item.kind)?.label ?? "item")}`;
}

export function libraryItemSummary(ctx: ProjectContext, item: LibraryItem): string {
  const kind = ctx.catalog.libraryKinds.get(item.kind);
  const used = usable(ctx, item);
  const summary = kind?.summary(configOf(kind, item), { ...ctx, item }) ?? "From a newer version";
  return used && isUntested(used) ? `Not tested · ${summary}` : summary;
}
