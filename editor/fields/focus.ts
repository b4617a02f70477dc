import type { Path } from "../../utils/json.ts";
import { type Owner, pathKey } from "./owner.ts";

const CONTROLS = [
  "[aria-invalid=true]",
  "input:not([data-optional]), textarea, select, .native-edit-context",
  "[aria-checked=true]",
  "button",
];

function focusNearest(owner: Pick<Owner, "id">, path: Path): void {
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
}

/** Focuses the field at `path`, or its nearest ancestor, once React has committed the edit that was just made. */
export function focusField(owner: Pick<Owner, "id">, path: Path): void {
  // A microtask runs before the next keystroke can reach the wrong control.
  if (document.activeElement !== document.body) return queueMicrotask(() => focusNearest(owner, path));
  // This may be a blur handler, in which case an input that the user is moving to takes priority.
  requestAnimationFrame(() => {
    if (!document.activeElement?.matches("input, textarea")) focusNearest(owner, path);
  });
}
