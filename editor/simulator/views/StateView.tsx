import type { ReactElement } from "react";
import type { StateValue } from "xstate";
import { counted } from "../../../utils/text.ts";
import type { CallState } from "../../../engine/call/state.ts";
import { logLength } from "../../../engine/call/trace.ts";

function statePath(value: StateValue | undefined): string[] {
  if (typeof value !== "object") return value === undefined ? [] : [value];
  return Object.entries(value).flatMap(([key, inner]) => [key, ...statePath(inner)]);
}

export function StateView({ state: { value, context } }: { state: CallState }): ReactElement {
  return (
    <div className="call-view">
      <section aria-label="XState state">
        <h3 className="section-title">Where the call is (XState)</h3>
        <ol className="state-path">
          {statePath(value).map((key, depth) => (
            <li key={depth}>{key}</li>
          ))}
        </ol>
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
