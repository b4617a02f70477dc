import { Plus } from "lucide-react";
import type { ReactElement } from "react";
import type { Path } from "../../utils/json.ts";
import type { Change } from "../fields/control.ts";
import { focusField } from "../fields/focus.ts";
import { typeOfVariable } from "../fields/known-variables.ts";
import { pathKey, useOwner } from "../fields/owner.ts";
import { VariablePicker } from "../fields/VariablePicker.tsx";
import { useProjectContext } from "../state/document.ts";
import { Button } from "../ui/Button.tsx";
import { RemoveButton } from "../ui/IconButton.tsx";
import { Segmented } from "../ui/Segmented.tsx";
import { Select } from "../ui/Select.tsx";
import { OperandInput } from "./OperandInput.tsx";
import { comparisonOf, comparisonsFor, fitRow } from "./row-tests.ts";
import { EMPTY_ROW, operandType, type Row, type Rule, takesOperand } from "../../engine/rules/rule-rows.ts";

const JOINS = [
  { value: "and", label: "All are true" },
  { value: "or", label: "Any is true" },
] as const;

interface RowPickersProps {
  row: Row;
  onChange: Change<Row>;
  onRemove?: () => void;
}

function RowPickers({ row, onChange, onRemove }: RowPickersProps): ReactElement {
  const type = typeOfVariable(useProjectContext(), row.variable);
  const comparisons = comparisonsFor(row, type);
  function compare(chosen: string): void {
    const { test, reading } = comparisons.find((each) => each.value === chosen) ?? row;
    onChange(fitRow({ ...row, test, reading }, type));
  }
  return (
    <>
      <div className="input-row">
        <VariablePicker
          aria-label="Variable"
          value={row.variable}
          onChange={(variable, options, picked) =>
            onChange(
              picked && picked !== "any" ? fitRow({ ...row, variable }, picked) : { ...row, variable },
              options,
            )
          }
        />
        {onRemove && <RemoveButton name="this row" onClick={onRemove} />}
      </div>
      <div className="picker-pair">
        <Select
          aria-label="Comparison"
          value={comparisonOf(row).value}
          options={comparisons}
          onChange={compare}
        />
        {takesOperand(row.test) && (
          <OperandInput
            label="Value"
            type={operandType(row, type)}
            operand={row.operand}
            onChange={(operand, options) => onChange({ ...row, operand }, options)}
          />
        )}
      </div>
    </>
  );
}

interface RuleRowsProps {
  rule: Rule;
  path: Path;
  onChange: Change<Rule>;
}

export function RuleRows({ rule, path, onChange }: RuleRowsProps): ReactElement {
  const owner = useOwner();
  const { rows, join } = rule;
  function setRows(next: Row[], focus: number): void {
    onChange({ join, rows: next });
    focusField(owner, [...path, focus]);
  }
  return (
    <div className="rule-rows">
      {rows.map((row, index) => (
        <div
          key={index}
          className="rule-row"
          role="group"
          aria-label={`Row ${index + 1}`}
          data-path={pathKey(owner, [...path, index])}
        >
          {index > 0 && <span className="section-title">{join}</span>}
          <RowPickers
            row={row}
            onChange={(next, options) => onChange({ join, rows: rows.with(index, next) }, options)}
            onRemove={
              rows.length > 1 ? () => setRows(rows.toSpliced(index, 1), Math.max(0, index - 1)) : undefined
            }
          />
        </div>
      ))}
      <div className="field-head">
        <Button
          variant="ghost"
          size="small"
          icon={<Plus />}
          onClick={() => setRows([...rows, EMPTY_ROW], rows.length)}
        >
          Add row
        </Button>
        {rows.length > 1 && (
          <Segmented
            label="Which rows must be true"
            size="small"
            value={join}
            options={JOINS}
            onChange={(next) => onChange({ rows, join: next })}
          />
        )}
      </div>
    </div>
  );
}
