import type { ReactElement } from "react";
import { Shortcut } from "../../ui/Shortcut.tsx";
import { Progress } from "../../ui/Progress.tsx";
import { useCanEdit, useCanvas, useDrawn } from "../state.ts";

export function Hints(): ReactElement {
  const editable = useCanEdit();
  const barelyBegun = useDrawn(({ cards }) => cards.size <= 1);
  const busy = useCanvas((canvas) => canvas.busy);
  return (
    <>
      {editable && barelyBegun && (
        <p className="canvas-welcome">
          <strong>What happens when the phone rings?</strong>
          Click a step on the left, or drag it here. Most calls begin with an Agent.
        </p>
      )}
      <p id="canvas-keys" className="canvas-bar canvas-keys">
        <span>
          <Shortcut shortcut="Mod+ArrowRight" /> next step
        </span>
        <span>
          <Shortcut shortcut="Enter" /> open
        </span>
        {editable && (
          <>
            <span>
              <Shortcut shortcut="A" /> add
            </span>
            <span>
              <Shortcut shortcut="L" /> link
            </span>
          </>
        )}
      </p>
      {busy && (
        <div className="canvas-bar canvas-busy">
          <Progress label={busy} />
        </div>
      )}
    </>
  );
}
