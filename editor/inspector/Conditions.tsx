import { Plus } from "lucide-react";
import type { ReactElement } from "react";
import type { Path } from "../../utils/json.ts";
import type { Condition, Step } from "../../engine/document/project.ts";
import type { Exit } from "../../engine/kinds/kind.ts";
import { focusField } from "../fields/focus.ts";
import { pathKey, useOwner } from "../fields/owner.ts";
import { RowActions, type ChangeRows } from "../fields/RowActions.tsx";
import { TextInput } from "../fields/TextInput.tsx";
import { capitalised } from "../fields/typed-text.ts";
import { newId } from "../state/document.ts";
import { Button } from "../ui/Button.tsx";
import { ConditionTest } from "./ConditionTest.tsx";
import { GoesTo } from "./GoesTo.tsx";

interface Props {
  step: Step;
  conditions: readonly Condition[];
  path: Path;
  /** "condition" or "way back". */
  noun: string;
  /** The exits of the conditions that can be linked. */
  exits?: readonly Exit[];
}

export function Conditions({ step, conditions, path, noun, exits = [] }: Props): ReactElement {
  const owner = useOwner();

  const change: ChangeRows<Condition> = (verb, edited, focus) => {
    const update = (stored: unknown): unknown => {
      const next = edited((stored ?? []) as Condition[]);
      return next.length > 0 ? next : undefined;
    };
    owner.update(`${verb} ${noun}`, path, update, { dropsExits: true });
    focusField(owner, [...path, focus, "text"]);
  };
  const add = (type: Condition["type"]): void =>
    change("Add", (stored) => [...stored, { id: newId(), type, text: "" }], conditions.length);

  return (
    <div className="form-cards" data-path={pathKey(owner, path)}>
      {conditions.map((condition, index) => {
        const name = `${noun} ${index + 1}`;
        const exit = exits.find(({ id }) => id === condition.id);
        return (
          <div
            key={condition.id}
            className="form-card"
            role="group"
            aria-label={capitalised(name)}
            data-path={pathKey(owner, [...path, index])}
          >
            <div className="form-card-head">
              <TextInput
                aria-label="Label on the card"
                data-optional
                placeholder={capitalised(name)}
                value={condition.label ?? ""}
                onChange={(label, options) =>
                  owner.update(`Name ${noun}`, [...path, index, "label"], () => label || undefined, options)
                }
              />
              <RowActions name={name} index={index} count={conditions.length} onChange={change} />
            </div>
            <ConditionTest test={condition} path={[...path, index]} />
            {exit && <GoesTo step={step} exit={exit} label="Goes to" />}
          </div>
        );
      })}
      <div className="button-row">
        <Button size="small" icon={<Plus />} onClick={() => add("words")}>
          Add {noun} in words
        </Button>
        <Button size="small" icon={<Plus />} onClick={() => add("rule")}>
          Add rule
        </Button>
      </div>
    </div>
  );
}
