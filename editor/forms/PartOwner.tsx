import type { ReactElement, ReactNode } from "react";
import { updateValueAt } from "../../utils/json.ts";
import { OwnerContext, projectOwner, useSubjectProblems } from "../fields/owner.ts";
import { useRevealed } from "../fields/use-revealed.ts";

interface Props {
  type: "destination" | "library";
  id: string;
  named: string;
  locals?: readonly string[];
  children: ReactNode;
}

/** Binds the fields inside it to one destination or library item, wherever they are shown. */
export function PartOwner({ type, id, named, locals, children }: Props): ReactElement {
  const list = type === "destination" ? "destinations" : "library";
  const owner = projectOwner(id, useSubjectProblems(type, id), (project, path, update) => {
    const at = [list, project[list].findIndex((part) => part.id === id), ...path];
    return at[1] === -1 ? project : updateValueAt(project, at, update);
  });
  const revealed = useRevealed(type, id);
  return <OwnerContext value={{ ...owner, named, locals, revealed }}>{children}</OwnerContext>;
}
