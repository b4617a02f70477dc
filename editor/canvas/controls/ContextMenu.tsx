import type { ReactElement } from "react";
import { useView } from "../../state/view.ts";
import { Menu, type MenuItem } from "../../ui/Menu.tsx";
import { hasItems } from "../actions/selection.ts";
import { toCanvasPoint } from "../camera.ts";
import { focusCanvas } from "../focus.ts";
import { useCanvas } from "../state.ts";
import { commandItems } from "./CommandButton.tsx";

function itemsNow(): MenuItem[] {
  if (useView.getState().selectedLink) return commandItems(["insert", "link"], ["delete"], ["fit"]);
  if (!hasItems())
    return commandItems(["add", "note", "paste"], ["select-all", "tidy", "fit"], ["picture", "picture-svg"]);
  return commandItems(
    ["open", "link"],
    ["copy", "cut", "duplicate"],
    ["align-left", "align-top", "distribute-x", "distribute-y"],
    ["subflow", "fit-selection"],
    ["delete"],
  );
}

function close(): void {
  useCanvas.setState({ menuAt: null });
  // Unless the chosen command has moved focus elsewhere.
  if (document.activeElement?.closest("[role=menu]") || document.activeElement === document.body)
    focusCanvas();
}

export function ContextMenu(): ReactElement | null {
  const at = useCanvas((canvas) => canvas.menuAt);
  if (!at) return null;
  const { x: left, y: top } = toCanvasPoint(at);
  const anchor = (
    <span className="canvas-anchor" role="button" aria-label="Canvas actions" style={{ left, top }} />
  );
  return <Menu key={`${left} ${top}`} open onOpenChange={close} trigger={anchor} items={itemsNow()} />;
}
