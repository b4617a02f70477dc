import { ChevronRight, OctagonAlert } from "lucide-react";
import type { ReactElement } from "react";
import { counted } from "../../utils/text.ts";
import type { Obstacle } from "../../formats/export.ts";
import { goToProblem } from "../state/go-to-problem.ts";
import { LongList } from "./LongList.tsx";

interface ObstaclesProps {
  obstacles: readonly Obstacle[];
  onLeave: () => void;
}

export function Obstacles({ obstacles, onLeave }: ObstaclesProps): ReactElement {
  const visit = (obstacle: Obstacle): void => {
    onLeave();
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
