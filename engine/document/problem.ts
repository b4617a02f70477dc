import type { Path } from "../../utils/json.ts";
import type { Project, Step } from "./project.ts";

export interface Fix {
  label: string;
  apply(project: Project): Project;
}

/** A problem that is not yet tied to a step. The message is a sentence that says what to do. */
export interface Finding {
  severity: "error" | "warning";
  code: string;
  message: string;
  /** The field at fault. In a `Problem` it starts at the step or subject: `["config", "updates", 0, "value"]`. */
  path?: Path;
  fix?: Fix;
}

export interface Problem extends Finding {
  /** The id of the step that the message names, if it is about one. */
  step: string | null;
  exit?: string;
  /** What it is about, if not a step. A variable's id is its name. */
  subject?: { type: "flow" | "destination" | "variable" | "library" | "settings"; id: string };
}

export type ReportProblem = (step: Step, finding: Finding, exit?: string) => void;

export function error(code: string, message: string, path?: Path, fix?: Fix): Finding {
  return { severity: "error", code, message, path, fix };
}

export function warning(code: string, message: string, path?: Path, fix?: Fix): Finding {
  return { severity: "warning", code, message, path, fix };
}

export function hasErrors(problems: readonly Finding[]): boolean {
  return problems.some((problem) => problem.severity === "error");
}
