import { type ReactElement, type ReactNode, useState } from "react";
import { check, type ValueType } from "../../expression-lang/index.ts";
import { scopeOf } from "../../engine/kinds/variable-scope.ts";
import type { Path } from "../../utils/json.ts";
import type { Change } from "../fields/control.ts";
import { Field } from "../fields/Field.tsx";
import { knownVariables } from "../fields/known-variables.ts";
import { useProjectContext } from "../state/document.ts";
import { Segmented } from "../ui/Segmented.tsx";
import { CodeInput } from "./CodeInput.tsx";

interface FormulaProps {
  value: string;
  onChange: Change<string>;
  expects?: ValueType;
}

function FormulaInput({ value, onChange, expects }: FormulaProps): ReactElement {
  const ctx = useProjectContext();
  return (
    <CodeInput
      label="Formula"
      language="formula"
      placeholder={expects === "boolean" ? "tries >= 3" : "tries + 1"}
      value={value}
      onChange={onChange}
      formula={{
        variables: knownVariables(ctx),
        problemsIn: (source) => check(source, scopeOf(ctx), expects).problems,
      }}
    />
  );
}

interface Props extends FormulaProps {
  field: { label: string; help?: string };
  path: Path;
  /** The formula as pickers, if they can express it. */
  pickers: ReactNode;
}

/** Two views of one text, so switching between them changes nothing. */
export function FormulaSwitch({ field, path, pickers, ...formula }: Props): ReactElement {
  const [chosen, setChosen] = useState<"pickers" | "formula">("pickers");
  const view = pickers ? chosen : "formula";
  const options = [
    { value: "pickers", label: "Pickers", disabled: !pickers },
    { value: "formula", label: "Formula" },
  ] as const;
  const type: Change<string> = (source, how) => {
    // Stay in the formula view, even if the text becomes simple enough for pickers.
    setChosen("formula");
    formula.onChange(source, how);
  };
  const stays = !pickers && "Pickers cannot show this as it stands, so it stays a formula.";
  const help = [field.help, stays].filter(Boolean).join(" ");
  return (
    <Field
      field={{ ...field, help }}
      path={path}
      layout="group"
      aside={<Segmented label="Edit as" size="small" value={view} options={options} onChange={setChosen} />}
    >
      {view === "pickers" ? pickers : <FormulaInput {...formula} onChange={type} />}
    </Field>
  );
}
