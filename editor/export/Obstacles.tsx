import { ChevronRight, OctagonAlert } from "lucide-react";
import type { ReactElement } from "react";
import { counted } from "../../utils/text.ts";
import type { Obstacle } from "../../formats/export.ts";
import { goToProblem } from "../state/go-to-problem.ts";
import { closeDialog } from "../state/overlays.ts";
import { LongList } from "./LongList.tsx";

export function Obstacles({ obstacles }: { obstacles: readonly Obstacle[] }): ReactElement {
  const visit = (obstacle: Obstacle): void => {
    closeDialog();
    goToProblem(obstacle);
  };
  return (
    <section className="export-obstacles">
      <h3>
        <OctagonAlert size={15} />
        {counted(obstacles.length, "thing")} to fix before exporting
      </h3>
      <LongList label="What blocks the export" rows={obstacles} first={3}>
        {(obstacle) =>
          (obstacle.step ?? obstacle.subject) ? (
            <button type="button" className="export-row" onClick={() => visit(obstacle)}>
              {obstacle.message}
              <ChevronRight size={14} />
            </button>
          ) : (
            <span className="export-row">{obstacle.message}</span>
          )
        }
      </LongList>
    </section>
  );
}
