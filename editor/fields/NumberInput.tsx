import { type KeyboardEvent, type ReactElement, useId } from "react";
import { error } from "../../engine/document/problem.ts";
import { clamp } from "../../utils/loose-json.ts";
import type { Change, ControlProps } from "./control.ts";
import { useDraft } from "./draft.ts";
import { ProblemList } from "./ProblemList.tsx";
import { readNumber } from "./typed-text.ts";

interface Props extends ControlProps {
  value: number | undefined;
  onChange: Change<number | undefined>;
  /** The effective value when the field is empty. */
  fallback?: number;
  min?: number;
  max?: number;
  unit?: string;
  placeholder?: string;
}

export function NumberInput({ value, onChange, fallback, min, max, unit, ...input }: Props): ReactElement {
  const unitId = useId();
  const [typed, keep, drop] = useDraft(value);
  const reading = typed === undefined ? undefined : readNumber(typed, unit);
  const mistake = reading?.ok === false ? reading.message : undefined;

  function type(text: string): void {
    const read = readNumber(text, unit);
    keep(text, read.ok ? (read.value ?? fallback) : value);
    if (read.ok) onChange(read.value, { typing: true });
  }

  function nudge(event: KeyboardEvent): void {
    const by = event.key === "ArrowUp" ? 1 : event.key === "ArrowDown" ? -1 : 0;
    if (by === 0) return;
    event.preventDefault();
    const nudged = Number(((value ?? 0) + by).toPrecision(15));
    type(String(clamp(nudged, min ?? -Infinity, max ?? Infinity)));
  }

  return (
    <div className="number-field">
      <div className="number-input">
        <input
          placeholder={fallback?.toString()}
          {...input}
          type="text"
          inputMode="decimal"
          autoComplete="off"
          aria-invalid={Boolean(mistake) || input["aria-invalid"]}
          aria-describedby={
            [unit && unitId, input["aria-describedby"]].filter(Boolean).join(" ") || undefined
          }
          value={typed ?? value ?? ""}
          onChange={({ target }) => type(target.value)}
          onKeyDown={nudge}
          onBlur={mistake ? undefined : drop}
        />
        {unit && (
          <span className="muted" id={unitId}>
            {unit}
          </span>
        )}
      </div>
      {mistake && (
        <ProblemList
          problems={[
            error("not-a-number", value === undefined ? mistake : `${mistake} Until then it stays ${value}.`),
          ]}
        />
      )}
    </div>
  );
}
