import type { Path } from "../../utils/json.ts";
import { type Owner, pathKey } from "./owner.ts";

const CONTROLS = [
  "[aria-invalid=true]",
  "input:not([data-optional]), textarea, select, .native-edit-context",
  "[aria-checked=true]",
  "button",
];

/** Once the form has redrawn, focuses the field at `path`, or else the nearest thing around it. */
export function focusField(owner: Pick<Owner, "id">, path: Path): void {
  const before = document.activeElement;
  requestAnimationFrame(() => {
    // Someone quick has moved on already, and may be typing there.
    if (document.activeElement !== before && document.activeElement?.matches("input, textarea")) return;
    for (let length = path.length; length > 0; length--) {
      const field = document.querySelector(
        `[data-path="${CSS.escape(pathKey(owner, path.slice(0, length)))}"]`,
      );
      if (!field) continue;
      const control = CONTROLS.map((selector) => field.querySelector<HTMLElement>(selector)).find(Boolean);
      field.scrollIntoView({ block: "nearest" });
      control?.focus();
      return;
    }
  });
}
