import type { ReactElement } from "react";
import type { Row } from "../../../engine/diagram/card.ts";
import { canLeaveBy } from "../../../engine/edits/links.ts";
import { useView } from "../../state/view.ts";
import { pickNext } from "../actions/links.ts";

interface ExitRowProps {
  stepId: string;
  row: Row;
  editable: boolean;
  tabIndex: number;
}

export function ExitRow({ stepId, row: { exit, linked }, editable, tabIndex }: ExitRowProps): ReactElement {
  const tone = useView((view) => view.paint?.exits.get(stepId)?.get(exit.id));
  const leads = linked !== undefined || exit.leadsTo !== undefined;
  const hint = exit.never ? "Never taken" : leads ? undefined : exit.unlinked;
  return (
    <div
      className="exit"
      data-type={exit.type}
      data-tone={tone}
      data-linked={leads || undefined}
      data-never={exit.never ? "" : undefined}
      title={[exit.label, exit.never ?? hint].filter(Boolean).join(": ")}
    >
      <span className="exit-label truncate">{exit.label}</span>
      {hint && <span className="exit-hint truncate">{hint}</span>}
      {canLeaveBy(exit) &&
        (editable ? (
          <button
            type="button"
            className="exit-handle"
            aria-label={`Link the exit ${exit.label}`}
            aria-haspopup="dialog"
            title="Drag to a step, or click to choose one"
            tabIndex={tabIndex}
            data-grip="exit"
            data-step={stepId}
            data-exit={exit.id}
            // Handles keyboard activation only. Pointer clicks are handled in `gestures/`.
            onClick={(event) => event.detail === 0 && pickNext({ step: stepId, exit: exit.id })}
          />
        ) : (
          leads && <span className="exit-handle" />
        ))}
    </div>
  );
}
