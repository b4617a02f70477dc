import { Flag, RotateCcw, Undo2 } from "lucide-react";
import { useMemo, type ReactElement } from "react";
import { traceOf } from "../../../engine/run/run.ts";
import type { CallState } from "../../../engine/call/state.ts";
import { callClock } from "../../../engine/call/describe.ts";
import { playAgain, shownSnapshot, stepBack, useRun } from "../../run/store.ts";
import { Button } from "../../ui/Button.tsx";
import { showValue } from "../wording.ts";

export function CallOver({ state }: { state: CallState }): ReactElement {
  const { now, setup } = state.context;
  const decided = useRun((run) => Boolean(shownSnapshot(run)?.turn));
  const captured = useMemo(
    () =>
      new Map(
        traceOf(state).flatMap((entry) =>
          entry.type === "variable" && entry.leg === 0 ? [[entry.name, entry.value] as const] : [],
        ),
      ),
    [state],
  );
  return (
    <>
      <header className="ask-heading">
        <Flag />
        <h2>
          The {setup.channel === "chat" ? "chat" : "call"} is over, after {callClock(now)}
        </h2>
      </header>
      <section className="ask-card" aria-label="Extracted data">
        <h3 className="section-title">Extracted data</h3>
        {captured.size === 0 ? (
          <p className="muted">No variable was set.</p>
        ) : (
          <dl className="call-values">
            {[...captured].map(([name, value]) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd dir="auto">{showValue(value)}</dd>
              </div>
            ))}
          </dl>
        )}
      </section>
      <div className="ask-row ask-pinned">
        {decided && (
          <Button icon={<Undo2 />} onClick={stepBack}>
            Try another answer
          </Button>
        )}
        <Button variant="primary" icon={<RotateCcw />} onClick={playAgain}>
          Play again
        </Button>
      </div>
    </>
  );
}
