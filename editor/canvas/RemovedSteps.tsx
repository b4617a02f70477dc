import type { ReactElement } from "react";
import { CARD } from "../../engine/diagram/card.ts";
import { useView } from "../state/view.ts";

/** Ghost cards at the old positions of the steps that a comparison found removed. */
export function RemovedSteps(): ReactElement {
  const removed = useView((view) => view.paint?.removed);
  const flowId = useView((view) => view.flowId);
  return (
    <>
      {removed
        ?.filter(({ flow }) => flow === flowId)
        .map(({ id, name, x, y }) => (
          <div key={id} className="removed-step" style={{ width: CARD.width, translate: `${x}px ${y}px` }}>
            <small>Removed</small>
            <s className="truncate">{name}</s>
          </div>
        ))}
    </>
  );
}
