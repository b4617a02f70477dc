import type { ReactElement } from "react";
import type { FieldProps } from "../fields/control.ts";
import { useProjectContext } from "../state/document.ts";
import { FormulaSwitch } from "./FormulaSwitch.tsx";
import { readRule, writeRule } from "../../engine/rules/rule-rows.ts";
import { RuleRows } from "./RuleRows.tsx";
import { readPlan, writePlan } from "./value-plan.ts";
import { ValueBuilder } from "./ValueBuilder.tsx";

/** `target` is the variable that the formula is assigned to, if any. */
export function ExpressionField({
  field,
  value,
  path,
  onChange,
  target,
}: FieldProps<"expression"> & { target?: string }): ReactElement {
  const declared = useProjectContext().project.variables.find(({ name }) => name === target);
  const type = field.expects ?? declared?.type ?? "any";
  const shared = { field, path, value, onChange, expects: type === "any" ? undefined : type };
  if (target === undefined && type === "boolean") {
    const rule = readRule(value);
    return (
      <FormulaSwitch
        {...shared}
        pickers={
          rule && (
            <RuleRows
              rule={rule}
              path={path}
              onChange={(next, options) => onChange(writeRule(next), options)}
            />
          )
        }
      />
    );
  }
  const plan = readPlan(value, target ?? "");
  return (
    <FormulaSwitch
      {...shared}
      pickers={
        plan && (
          <ValueBuilder
            plan={plan}
            target={target}
            type={type}
            onChange={(next, options) => onChange(writePlan(next, target ?? ""), options)}
          />
        )
      }
    />
  );
}
