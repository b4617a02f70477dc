import { CircleAlert, CircleDashed, TriangleAlert } from "lucide-react";
import { type ReactElement, useLayoutEffect } from "react";
import { create } from "zustand";
import type { Finding } from "../../engine/document/problem.ts";
import { NOT_FILLED_IN } from "../../expression-lang/index.ts";
import { edit } from "../state/document.ts";
import { Button } from "../ui/Button.tsx";
import { useOwner } from "./owner.ts";

/** The problems that mounted fields are showing, once per field. */
const usePlaced = create<readonly Finding[]>(() => []);

function Placed({ problem }: { problem: Finding }): null {
  useLayoutEffect(() => {
    usePlaced.setState((placed) => [...placed, problem], true);
    return () => usePlaced.setState((placed) => placed.toSpliced(placed.indexOf(problem), 1), true);
  }, [problem]);
  return null;
}

/** Strips the owner's prefixes: "Reception: Keypad tool: It is empty." becomes "It is empty." */
function withoutName(message: string, named: string): string {
  return named
    .split(": ")
    .reduce((rest, name) => (rest.startsWith(`${name}: `) ? rest.slice(name.length + 2) : rest), message);
}

/** Whether a problem only says that something is still empty. */
export function isToDo({ code, message }: Finding): boolean {
  return (
    ["empty-field", "empty-condition", "unlinked-exit"].includes(code) || message.endsWith(NOT_FILLED_IN)
  );
}

const ICONS = {
  error: <CircleAlert size={14} role="img" aria-label="Error" />,
  warning: <TriangleAlert size={14} role="img" aria-label="Warning" />,
  "to-do": <CircleDashed size={14} role="img" aria-label="To do" />,
};

interface Props {
  problems: readonly Finding[];
  id?: string;
  /** The label of the field that they belong to. */
  label?: string;
  /** Until the field has been visited, an empty value is shown as a to-do, not an error. */
  visited?: boolean;
}

function ProblemLines({ problems, id, label, visited }: Props): ReactElement {
  const { named = "" } = useOwner();
  const distinct = new Map(
    problems.map((problem) => [
      problem.message,
      { ...problem, severity: !visited && isToDo(problem) ? ("to-do" as const) : problem.severity },
    ]),
  );
  return (
    <ul className="field-problems" id={id}>
      {[...distinct.values()].map(({ severity, message, fix }) => (
        <li key={message} data-severity={severity}>
          {ICONS[severity]}
          <div>
            <p>
              {withoutName(message, `${named}: ${label}`)
                .replace(`The field "${label}" is empty. `, "")
                .replace(/^The exit ".*" is not linked/s, "It is not linked")}
            </p>
            {fix && (
              <Button size="small" onClick={() => edit(fix.label, fix.apply)}>
                {fix.label}
              </Button>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}

/** Inline problems, each with its fix. */
export function ProblemList({ problems, id, label, visited }: Props): ReactElement | null {
  if (problems.length === 0) return null;
  return (
    <>
      <ProblemLines problems={problems} id={id} label={label} visited={visited} />
      {problems.map((problem, index) => (
        <Placed key={index} problem={problem} />
      ))}
    </>
  );
}

/** The problems that no mounted field shows. */
export function OtherProblems({ problems }: { problems: readonly Finding[] }): ReactElement | null {
  const placed = usePlaced();
  const others = problems.filter((problem) => !placed.includes(problem));
  return others.length === 0 ? null : <ProblemLines problems={others} />;
}
