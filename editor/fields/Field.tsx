import { type ReactElement, type ReactNode, useId, useState } from "react";
import { hasErrors } from "../../engine/document/problem.ts";
import type { Path } from "../../utils/json.ts";
import type { ControlProps } from "./control.ts";
import { isInside, pathKey, useOwner } from "./owner.ts";
import { isToDo, ProblemList } from "./ProblemList.tsx";
import "./fields.css";

interface Props {
  field: { label: string; help?: string; required?: boolean };
  path: Path;
  /** Rendered right of the label: a limit, or a mode switch. */
  aside?: ReactNode;
  /**
   * `choices`: a self-labelled control. `group`: several controls. `nested`: child fields that show their own
   * problems. `beside`: a switch.
   */
  layout?: "single" | "choices" | "group" | "nested" | "beside";
  /** Short enough to share a line. */
  narrow?: boolean;
  /** Under the help and the problems. */
  after?: ReactNode;
  /** A single control is given as a function of the attributes that tie it to the label. */
  children: ReactNode | ((control: ControlProps) => ReactNode);
}

/** A label, help and problems around a control. */
export function Field({
  field,
  path,
  aside,
  layout = "single",
  narrow,
  after,
  children,
}: Props): ReactElement {
  const id = useId();
  const owner = useOwner();
  const [visited, setVisited] = useState(false);
  const problems = owner.problems.filter(
    (problem) =>
      isInside(problem.path, path) && (layout !== "nested" || problem.path?.length === path.length),
  );
  const grouped = layout === "group" || layout === "nested";
  const described = [field.help && `${id}-help`, problems.length > 0 && `${id}-problems`]
    .filter(Boolean)
    .join(" ");
  const control: ControlProps = {
    id,
    "aria-describedby": described || undefined,
    "aria-invalid": hasErrors(problems.filter((problem) => visited || !isToDo(problem))) || undefined,
    "aria-required": field.required || undefined,
  };
  const content = typeof children === "function" ? children(control) : children;
  const help = field.help && (
    <p className="field-help" id={`${id}-help`}>
      {field.help}
    </p>
  );
  return (
    <div
      className="field"
      data-path={pathKey(owner, path)}
      data-layout={layout}
      onBlur={({ currentTarget, relatedTarget }) => {
        if (!currentTarget.contains(relatedTarget)) setVisited(true);
      }}
      data-narrow={(narrow && !field.help && problems.length === 0 && field.label.length <= 20) || undefined}
      {...(grouped && {
        role: "group",
        "aria-labelledby": `${id}-label`,
        "aria-describedby": described || undefined,
      })}
    >
      <div className="field-head">
        {grouped || layout === "choices" ? (
          <span className="field-label" id={`${id}-label`}>
            {field.label}
          </span>
        ) : (
          <label className="field-label" htmlFor={id}>
            {field.label}
          </label>
        )}
        {layout === "beside" ? content : aside}
      </div>
      {layout === "nested" && help}
      {layout !== "beside" && content}
      {layout !== "nested" && help}
      <ProblemList label={field.label} problems={problems} visited={visited} id={`${id}-problems`} />
      {after}
    </div>
  );
}

/**
 * A "used of limit" counter. Exceeding the limit is reported as a problem, not prevented, so a paste is never
 * truncated.
 */
export function Limit({ used, most }: { used: number; most: number | undefined }): ReactElement | null {
  if (most === undefined) return null;
  return (
    <span className="field-limit" data-over={used > most || undefined}>
      {used.toLocaleString("en")} of {most.toLocaleString("en")}
    </span>
  );
}

export function Range({ min, max }: { min?: number; max?: number }): ReactElement {
  const most = max?.toLocaleString("en");
  const words =
    most === undefined
      ? min
        ? `At least ${min}`
        : ""
      : min === undefined
        ? `At most ${most}`
        : `${min} to ${most}`;
  return <span className="field-limit">{words}</span>;
}
