import { createContext, useContext } from "react";
import type { Problem } from "../../engine/document/problem.ts";
import type { Path } from "../../utils/json.ts";
import type { Project } from "../../engine/document/project.ts";
import { edit } from "../state/document.ts";
import { useProblems } from "../state/problems.ts";
import type { Subject } from "../state/view.ts";
import type { Change, ChangeOptions } from "./control.ts";
import { midSentence } from "./typed-text.ts";

export type Update = (before: unknown) => unknown;

/** The step, destination or other object that a form edits. Field paths are relative to it. */
export interface Owner {
  id: string;
  problems: readonly Problem[];
  /** The prefix of its problems' messages, which its own form omits. */
  named?: string;
  /** `label` names the undo step. */
  update(label: string, path: Path, update: Update, options?: ChangeOptions): void;
  /** Names that its templates may use in addition to the project's variables. */
  locals?: readonly string[];
  /** The field to reveal. Each request is a new object. */
  revealed?: { path?: Path } | null;
}

export const OwnerContext = createContext<Owner>({ id: "", problems: [], update: () => undefined });

export function useOwner(): Owner {
  return useContext(OwnerContext);
}

export function pathKey(owner: Pick<Owner, "id">, path: Path): string {
  return JSON.stringify([owner.id, ...path]);
}

export function isInside(path: Path | undefined, outer: Path): boolean {
  return path !== undefined && outer.every((key, index) => path[index] === key);
}

/** An owner whose updates are undoable edits of the open project, applied by `write`. */
export function projectOwner(
  id: string,
  problems: readonly Problem[],
  write: (project: Project, path: Path, update: Update, options: ChangeOptions) => Project,
  // Part of the coalescing key, as a destination embedded in a step's form may have the step's id.
  sort: "step" | "other" = "other",
): Owner {
  const update: Owner["update"] = (label, path, change, options = {}) => {
    const { typing, also, field = path } = options;
    edit(
      label,
      (project) => {
        const written = write(project, path, change, options);
        return also ? also(written) : written;
      },
      { coalesce: typing ? JSON.stringify([sort, id, ...field]) : undefined },
    );
  };
  return { id, problems, update };
}

export function useChange<T>(path: Path, label: string): Change<T> {
  const owner = useOwner();
  return (value, options) => owner.update(`Change ${midSentence(label)}`, path, () => value, options);
}

export function useSubjectProblems(type: Subject["type"], id?: string): Problem[] {
  return useProblems().filter(
    ({ subject }) => subject?.type === type && (id === undefined || subject.id === id),
  );
}
