import type { ReactElement } from "react";
import { findStep } from "../../engine/document/lookup.ts";
import { kindOf, stepName } from "../../engine/kinds/catalog.ts";
import { FIDELITIES, type Fidelity, type ReportLine } from "../../formats/format.ts";
import { useProjectContext } from "../state/document.ts";
import { goToProblem } from "../state/go-to-problem.ts";
import { closeDialog } from "../state/overlays.ts";
import { Collapsible } from "../ui/Collapsible.tsx";
import { KindIcon } from "../ui/KindIcon.tsx";
import { LongList } from "./LongList.tsx";

const WORDS: Record<Fidelity, { label: string; meaning: string; tone: string }> = {
  exact: { label: "Exact", meaning: "Comes across as it is", tone: "success" },
  rewritten: { label: "Rewritten", meaning: "Behaves the same, by other means", tone: "info" },
  approximated: { label: "Approximated", meaning: "Behaves differently", tone: "warning" },
  unsupported: { label: "Unsupported", meaning: "Cannot run there", tone: "danger" },
};

/** The steps grouped by export fidelity, worst first. */
export function StepReport({ report }: { report: readonly ReportLine[] }): ReactElement {
  const ctx = useProjectContext();
  const groups = FIDELITIES.toReversed()
    .map((fidelity) => ({ fidelity, lines: report.filter((line) => line.fidelity === fidelity) }))
    .filter(({ lines }) => lines.length > 0);
  const visit = (id: string): void => {
    closeDialog();
    goToProblem({ step: id });
  };
  const row = ({ step: id, note }: ReportLine): ReactElement => {
    const step = findStep(ctx.project, id);
    return (
      <button type="button" className="export-row" onClick={() => visit(id)}>
        {step && <KindIcon kind={kindOf(ctx.catalog, step)} size={20} />}
        <span>
          <strong>{step ? stepName(ctx.catalog, step) : id}</strong>
          {note && <span className="muted">{note}</span>}
        </span>
      </button>
    );
  };
  return (
    <section>
      <h3>How each step comes across</h3>
      <div className="export-bar" aria-hidden>
        {groups.map(({ fidelity, lines }) => (
          <span key={fidelity} data-tone={WORDS[fidelity].tone} style={{ flexGrow: lines.length }} />
        ))}
      </div>
      {groups.map(({ fidelity, lines }) => (
        <Collapsible
          key={fidelity}
          // Unsupported steps are listed above already, as obstacles.
          defaultOpen={fidelity === "approximated" || groups.length === 1}
          hint={WORDS[fidelity].meaning}
          title={
            <>
              {WORDS[fidelity].label}{" "}
              <span className="export-count" data-tone={WORDS[fidelity].tone}>
                {lines.length.toLocaleString("en")}
              </span>
            </>
          }
        >
          <LongList label={`${WORDS[fidelity].label} steps`} rows={lines} first={6}>
            {row}
          </LongList>
        </Collapsible>
      ))}
    </section>
  );
}
