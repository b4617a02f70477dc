import "@xyflow/react/dist/base.css";
import { useLayoutEffect, useRef, useState, type ReactElement } from "react";
import { useCommands } from "../commands/registry.ts";
import { useView } from "../state/view.ts";
import { useClipboardEvents } from "./actions/clipboard.ts";
import { moveCamera, useCamera } from "./camera.ts";
import "./canvas.css";
import "./cards/cards.css";
import "./controls/controls.css";
import "./links/links.css";
import { onCanvasKeyDown, CANVAS_COMMANDS } from "./commands.ts";
import { ContextMenu } from "./controls/ContextMenu.tsx";
import { FlowSwitcher } from "./controls/FlowSwitcher.tsx";
import { Hints } from "./controls/Hints.tsx";
import { SelectionBar } from "./controls/SelectionBar.tsx";
import { StepPicker } from "./controls/StepPicker.tsx";
import { Toolbar } from "./controls/Toolbar.tsx";
import { usePointing } from "./focus.ts";
import { startFraming } from "./framing.ts";
import { pointerHandlers } from "./gestures/pointer.ts";
import { Minimap } from "./overview/Minimap.tsx";
import { useCanEdit, useCanvas } from "./state.ts";
import { Surface } from "./Surface.tsx";

/** Keeps the view centred on the same point when a panel opens or closes. */
function onResize(element: HTMLElement): void {
  const { x, y, zoom, width, height } = useCamera.getState();
  const size = { width: element.clientWidth, height: element.clientHeight };
  if (size.width === width && size.height === height) return;
  useCamera.setState(size);
  moveCamera({ x: x + (size.width - width) / 2, y: y + (size.height - height) / 2, zoom });
}

export function Canvas(): ReactElement {
  const surface = useRef<HTMLDivElement>(null);
  const [framed, setFramed] = useState(false);
  const editable = useCanEdit();
  const painted = useView((view) => view.paint !== null);
  const picker = useCanvas((canvas) => canvas.picker);
  useCommands(CANVAS_COMMANDS);
  useClipboardEvents();
  const pointing = usePointing();

  // The initial viewport depends on the canvas size, so nothing renders until that is measured.
  useLayoutEffect(() => {
    const element = surface.current;
    if (!element) return undefined;
    useCamera.setState({ element, width: element.clientWidth, height: element.clientHeight });
    const stopFraming = startFraming();
    const resizes = new ResizeObserver(() => onResize(element));
    resizes.observe(element);
    setFramed(true);
    return () => {
      stopFraming();
      resizes.disconnect();
      useCamera.setState({ element: null, drive: null });
    };
  }, []);

  return (
    <div className="canvas" data-painted={painted || undefined} data-pointing={pointing || undefined}>
      <FlowSwitcher />
      <div
        ref={surface}
        className="canvas-surface"
        role="region"
        aria-label="Canvas"
        aria-describedby="canvas-keys"
        tabIndex={0}
        onKeyDown={onCanvasKeyDown}
        {...pointerHandlers}
      >
        {framed && <Surface />}
      </div>
      <Hints />
      {editable && <SelectionBar />}
      <Toolbar />
      {framed && <Minimap />}
      <ContextMenu />
      {editable && picker && <StepPicker placing={picker} />}
    </div>
  );
}
