import { type ReactElement, useRef } from "react";
import { nameProblem, typeOfValue } from "../../expression-lang/index.ts";
import { withValueAt } from "../../utils/json.ts";
import type { Project, Variable } from "../../engine/document/project.ts";
import { declareVariable, updateVariable } from "../../engine/edits/variables.ts";
import type { Change } from "../fields/control.ts";
import { TYPE_LABELS, typeOfVariable, VALUE_TYPES, type VariableType } from "../fields/known-variables.ts";
import { ValueInput } from "../fields/ValueInput.tsx";
import { VariablePicker } from "../fields/VariablePicker.tsx";
import { currentContext } from "../state/document.ts";
import { Segmented } from "../ui/Segmented.tsx";
import { Select } from "../ui/Select.tsx";
import { OperandInput } from "./OperandInput.tsx";
import { startPlan, type ValuePlan } from "./value-plan.ts";

const WAYS: readonly { value: ValuePlan["way"]; label: string }[] = [
  { value: "value", label: "A value" },
  { value: "variable", label: "Another variable" },
  { value: "add", label: "Add" },
  { value: "subtract", label: "Subtract" },
  { value: "ask", label: "Ask the model" },
  { value: "clear", label: "Clear it" },
];
const ANSWERS = VALUE_TYPES.map((value) => ({ value, label: TYPE_LABELS[value] }));

interface Props {
  plan: ValuePlan;
  /** The variable being set, if there is one. It is declared as soon as the plan shows its type. */
  target: string | undefined;
  type: VariableType;
  onChange: Change<ValuePlan>;
}

export function ValueBuilder({ plan, target, type, onChange }: Props): ReactElement {
  // Infer the type only on blur: "5" may become "5 Main Street".
  const typed = useRef(false);

  /** Declares the target if it is new, and then changes it. */
  function settling(holds: VariableType | undefined, change = (variable: Variable): Variable => variable) {
    return (project: Project): Project =>
      !target || nameProblem(target) || !holds
        ? project
        : updateVariable(declareVariable(project, { name: target, type: holds }), target, change);
  }

  function choose(way: ValuePlan["way"]): void {
    const next = startPlan(way);
    // Adding to a variable with no value fails, so a counter starts at zero.
    const fromZero = (variable: Variable): Variable =>
      variable.fact ? variable : withValueAt(variable, ["initial"], variable.initial ?? 0);
    onChange(next, { also: "amount" in next ? settling("number", fromZero) : undefined });
  }

  const counts = target !== undefined && (type === "number" || type === "any");
  const ways = WAYS.filter(({ value }) => counts || value === plan.way || !("amount" in startPlan(value)));
  return (
    <div className="rule-row">
      <div className="picker-pair">
        <Select aria-label="How" value={plan.way} options={ways} onChange={choose} />
        {plan.way === "value" && (
          <div
            onInput={() => (typed.current = true)}
            onBlur={() =>
              typed.current && onChange(plan, { typing: true, also: settling(typeOfValue(plan.value)) })
            }
          >
            <ValueInput
              aria-label="Value"
              type={type}
              value={plan.value}
              onChange={(value, options) => onChange({ way: "value", value }, options)}
            />
          </div>
        )}
        {plan.way === "variable" && (
          <VariablePicker
            aria-label="Copy from"
            placeholder="Variable"
            holds={type === "any" ? undefined : type}
            value={plan.variable}
            onChange={(variable, options) => onChange({ way: "variable", variable }, options)}
          />
        )}
        {"amount" in plan && (
          <OperandInput
            label="Amount"
            type="number"
            operand={plan.amount}
            onChange={(amount, options) => onChange({ ...plan, amount }, options)}
          />
        )}
      </div>
      {plan.way === "ask" && (
        <>
          <textarea
            aria-label="Question"
            dir="auto"
            rows={2}
            placeholder="What is the caller asking about?"
            value={plan.question}
            onChange={(event) =>
              onChange(
                { way: "ask", question: event.target.value },
                { typing: true, also: settling(knownType(target)) },
              )
            }
          />
          {target && (
            <Segmented
              label="The answer is"
              size="small"
              value={type === "any" ? "text" : type}
              options={ANSWERS}
              onChange={(holds) =>
                onChange(plan, {
                  also: settling(holds, (variable) => withValueAt(variable, ["type"], holds)),
                })
              }
            />
          )}
        </>
      )}
    </div>
  );
}

function knownType(name = ""): VariableType {
  const type = typeOfVariable(currentContext(), name);
  return type === "any" ? "text" : type;
}
