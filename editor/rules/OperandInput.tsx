import { Braces } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Change } from "../fields/control.ts";
import type { VariableType } from "../fields/known-variables.ts";
import { ValueInput } from "../fields/ValueInput.tsx";
import { VariablePicker } from "../fields/VariablePicker.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { NO_VALUE, type Operand } from "../../engine/rules/rule-rows.ts";

interface Props {
  label: string;
  type: VariableType;
  operand: Operand;
  onChange: Change<Operand>;
}

/** A fixed value, or another variable. */
export function OperandInput({ label, type, operand, onChange }: Props): ReactElement {
  // An empty value and an empty variable are stored identically, so the choice is local state.
  const [prefersVariable, setPrefersVariable] = useState("variable" in operand);
  const picking = "variable" in operand || (prefersVariable && operand.value === undefined);
  function swap(): void {
    setPrefersVariable(!picking);
    onChange(NO_VALUE);
  }
  return (
    <div className="operand">
      {picking ? (
        <VariablePicker
          aria-label={label}
          placeholder="Variable"
          holds={type === "any" ? undefined : type}
          value={"variable" in operand ? operand.variable : ""}
          onChange={(variable, options) => onChange({ variable }, options)}
        />
      ) : (
        <ValueInput
          aria-label={label}
          type={type}
          value={operand.value}
          onChange={(value, options) => onChange({ value }, options)}
        />
      )}
      <IconButton
        size="small"
        label="Use a variable"
        aria-pressed={picking}
        icon={<Braces />}
        onClick={swap}
      />
    </div>
  );
}
