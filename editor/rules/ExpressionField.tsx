import type { ReactElement, ReactNode } from "react";
import type { Change, FieldProps } from "../fields/control.ts";
import { useProjectContext } from "../state/document.ts";
import { FormulaSwitch } from "./FormulaSwitch.tsx";
import { readRule, writeRule } from "../../engine/rules/rule-rows.ts";
import { RuleRows } from "./RuleRows.tsx";
import { readPlan, writePlan, type ValuePlan } from "./value-plan.ts";
import { ValueBuilder } from "./ValueBuilder.tsx";

interface Props extends FieldProps<"expression"> {
  /** The variable that the formula is assigned to, if any. */
  target?: string;
}

export function ExpressionField({ field, value, path, onChange, target }: Props): ReactElement {
  const declared = useProjectContext().project.variables.find(({ name }) => name === target);
  const type = field.expects ?? declared?.type ?? "any";

  function rulePickers(): ReactNode {
    const rule = readRule(value);
    return (
      rule && (
        <RuleRows rule={rule} path={path} onChange={(next, options) => onChange(writeRule(next), options)} />
      )
    );
  }

  function valuePickers(): ReactNode {
    const plan = readPlan(value, target ?? "");
    const write: Change<ValuePlan> = (next, options) => onChange(writePlan(next, target ?? ""), options);
    return plan && <ValueBuilder plan={plan} target={target} type={type} onChange={write} />;
  }

  return (
    <FormulaSwitch
      {...{ field, path, value, onChange }}
      expects={type === "any" ? undefined : type}
      pickers={target === undefined && type === "boolean" ? rulePickers() : valuePickers()}
    />
  );
}
