import type { ReactElement } from "react";
import { counted } from "../../../utils/text.ts";
import { logLength } from "../../../engine/call/trace.ts";
import type { CallProps } from "../../run/props.ts";
import { Statechart } from "./Statechart.tsx";
import { liveCharts, statePath } from "./step-charts.ts";
import "./statechart.css";

export function StateView({ program, state: { value, context } }: CallProps): ReactElement {
  return (
    <div className="call-view">
      <section aria-label="XState state">
        <h3 className="section-title">Where the call is (XState)</h3>
        <ol className="state-path">
          {statePath(value).map((key, depth) => (
            <li key={depth}>{key}</li>
          ))}
        </ol>
        {liveCharts(program, value).map((chart, depth) => (
          <Statechart key={depth} chart={chart} />
        ))}
      </section>
      <section aria-label="Context">
        <h3 className="section-title">What the call remembers (its context)</h3>
        <pre className="call-code">
          {JSON.stringify(
            { ...context, log: `${counted(logLength(context.log), "entry", "entries")}, in the transcript` },
            null,
            2,
          )}
        </pre>
      </section>
    </div>
  );
}
