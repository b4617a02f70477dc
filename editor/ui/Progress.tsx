import type { ReactElement } from "react";

/** `value` runs from 0 to 1. Without it, the bar is indeterminate. */
export function Progress({ label, value }: { label: string; value?: number }): ReactElement {
  const percent = value === undefined ? undefined : Math.round(value * 100);
  return (
    <div className="progress">
      <span>{label}</span>
      <div className="progress-track" role="progressbar" aria-label={label} aria-valuenow={percent}>
        <div style={percent === undefined ? undefined : { width: `${percent}%` }} />
      </div>
    </div>
  );
}
