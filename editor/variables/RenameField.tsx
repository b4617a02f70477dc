import { type ReactElement, useEffect, useEffectEvent } from "react";
import { toVariableName } from "../../expression-lang/index.ts";
import { error } from "../../engine/document/problem.ts";
import { projectVariables } from "../../engine/kinds/variable-scope.ts";
import { renameProblem, renameVariable } from "../../engine/edits/variables.ts";
import { useDraft } from "../fields/draft.ts";
import { Field } from "../fields/Field.tsx";
import { ProblemList } from "../fields/ProblemList.tsx";
import { plainText } from "../fields/typed-text.ts";
import { currentContext, edit, useDocument, useProjectContext } from "../state/document.ts";
import { openSubject, useView } from "../state/view.ts";

/** Renames on Enter or blur. Renaming on each keystroke could leave a variable called "t". */
export function RenameField({ name }: { name: string }): ReactElement {
  const ctx = useProjectContext();
  const [typed, keep, drop] = useDraft(name);
  const plain = plainText(typed ?? "");
  const wanted = typed === undefined ? name : plain && toVariableName(plain);
  const refusal = renameProblem(ctx, name, wanted);

  function rename(): void {
    const now = currentContext();
    if (renameProblem(now, name, wanted) || !projectVariables(now).has(name)) return;
    drop();
    if (wanted === name) return;
    edit(`Rename ${name} to ${wanted}`, () => renameVariable(now, name, wanted));
    if (useView.getState().subject?.id === name) openSubject({ type: "variable", id: wanted });
  }
  // Selecting a card unmounts the panel without a blur event.
  const renameOnLeaving = useEffectEvent(rename);
  useEffect(() => () => renameOnLeaving(), []);

  // Undoing a rename leaves the same variable open, under its old name.
  useEffect(
    () =>
      useDocument.subscribe(({ project: { variables } }, before) => {
        const earlier = before.project.variables;
        const now = variables[earlier.findIndex((variable) => variable.name === name)];
        if (now && now.name !== name && variables.length === earlier.length)
          openSubject({ type: "variable", id: now.name });
      }),
    [name],
  );

  const help =
    wanted === name || refusal
      ? "Renaming it updates every step that uses it."
      : `Press Enter to rename it to ${wanted} everywhere.`;
  return (
    <Field
      field={{ label: "Name", help }}
      path={["name"]}
      after={refusal && <ProblemList problems={[error("rename", refusal)]} />}
    >
      {(control) => (
        <input
          {...control}
          aria-invalid={Boolean(refusal) || control["aria-invalid"]}
          type="text"
          dir="auto"
          autoComplete="off"
          spellCheck={false}
          value={typed ?? name}
          onFocus={({ target }) => target.select()}
          onChange={({ target }) => keep(target.value, name)}
          onBlur={rename}
          onKeyDown={({ key }) => {
            if (key === "Enter") rename();
            if (key === "Escape") drop();
          }}
        />
      )}
    </Field>
  );
}
