import { error, type Finding } from "../../engine/document/problem.ts";
import { reservedToolNames } from "../../engine/kinds/catalog.ts";
import type { LibraryContext } from "../../engine/kinds/kind.ts";

/** A name as model providers accept it: at most 64 plain letters, digits, `_` and `-`. */
export function toolName(name: string): string {
  if (/^[\w-]{1,64}$/.test(name)) return name;
  const plain = name.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  return (
    plain
      .replace(/[^\w-]+/g, "_")
      .replace(/^_|_$/g, "")
      .slice(0, 64) || "tool"
  );
}

export function checkToolName({ catalog, item }: LibraryContext): Finding[] {
  if (item.name.trim() === "")
    return [error("empty-field", "It has no name. The model picks a tool by its name.")];
  const name = toolName(item.name);
  return reservedToolNames(catalog).has(name)
    ? [error("reserved-name", `The name ${name} belongs to a built-in tool. Rename it.`)]
    : [];
}
