import { ImageDown, Maximize, Minus, Plus, StickyNote, WandSparkles } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "../../ui/Button.tsx";
import { Tooltip } from "../../ui/Tooltip.tsx";
import { useCamera } from "../camera.ts";
import { canvasCommand } from "../commands.ts";
import { useCanEdit } from "../state.ts";
import { CommandButton } from "./CommandButton.tsx";

function Percent(): string {
  return `${useCamera((camera) => Math.round(camera.zoom * 100))}%`;
}

export function Toolbar(): ReactElement {
  const editable = useCanEdit();
  const [reset, tidy] = [canvasCommand("zoom-reset"), canvasCommand("tidy")];
  return (
    <div className="canvas-bar canvas-toolbar" role="group" aria-label="Canvas tools">
      <CommandButton id="zoom-out" icon={<Minus />} />
      <Tooltip label={reset.label} shortcut={reset.shortcuts?.[0]}>
        <Button variant="ghost" className="zoom-level" onClick={() => reset.run()}>
          <Percent />
        </Button>
      </Tooltip>
      <CommandButton id="zoom-in" icon={<Plus />} />
      <CommandButton id="fit" icon={<Maximize />} />
      <hr />
      {editable && (
        <>
          <Tooltip label="Lay the steps out in the order of the call" shortcut={tidy.shortcuts?.[0]}>
            <Button variant="ghost" icon={<WandSparkles />} onClick={() => tidy.run()}>
              {tidy.label}
            </Button>
          </Tooltip>
          <CommandButton id="note" icon={<StickyNote />} />
        </>
      )}
      <CommandButton id="picture" icon={<ImageDown />} />
    </div>
  );
}
