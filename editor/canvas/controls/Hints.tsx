import type { ReactElement } from "react";
import { Keys } from "../../ui/Keys.tsx";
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
          <Keys keys="Mod+ArrowRight" /> next step
        </span>
        <span>
          <Keys keys="Enter" /> open
        </span>
        {editable && (
          <>
            <span>
              <Keys keys="A" /> add
            </span>
            <span>
              <Keys keys="L" /> link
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
