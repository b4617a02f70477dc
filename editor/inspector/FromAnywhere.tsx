import { type ReactElement, useRef } from "react";
import type { Anywhere, Step } from "../../engine/document/project.ts";
import { field } from "../../engine/kinds/field.ts";
import { hasConditions } from "../../engine/kinds/traits.ts";
import { ToggleField } from "../fields/ChoiceFields.tsx";
import { Field } from "../fields/Field.tsx";
import { FieldView } from "../forms/FieldView.tsx";
import { focusField } from "../fields/focus.ts";
import { useOwner } from "../fields/owner.ts";
import { useProjectContext } from "../state/document.ts";
import { Conditions } from "./Conditions.tsx";
import { ConditionTest } from "./ConditionTest.tsx";

const SWITCH = field.toggle("From anywhere", {
  help: "The call can jump here from any conversation, without a link.",
});
const COOL_DOWN = field.number("Cool-down", {
  min: 0,
  integer: true,
  unit: "steps",
  help: "How many other steps the call must enter before it can jump here again.",
});
const GO_BACK = field.toggle("Go back when done", {
  help: "Where the links from here run out, return to the interrupted step.",
});
const WAYS_BACK = {
  label: "Ways back",
  help: "When one of these is met, the call returns to the interrupted step.",
};

export function FromAnywhere({ step }: { step: Step }): ReactElement {
  const owner = useOwner();
  const ctx = useProjectContext();
  const { anywhere } = step;
  const setAside = useRef<Anywhere>({ type: "words", text: "" });

  function turn(on = false): void {
    if (anywhere) setAside.current = anywhere;
    owner.update(`Switch “from anywhere” ${on ? "on" : "off"}`, ["anywhere"], () =>
      on ? setAside.current : undefined,
    );
    if (on) focusField(owner, ["anywhere", "text"]);
  }

  return (
    <>
      <ToggleField
        field={SWITCH}
        value={anywhere !== undefined}
        path={["anywhere", "switch"]}
        onChange={turn}
      />
      {anywhere && (
        <>
          <ConditionTest test={anywhere} path={["anywhere"]} />
          <FieldView field={COOL_DOWN} value={anywhere.coolDown} path={["anywhere", "coolDown"]} />
          <FieldView field={GO_BACK} value={anywhere.goBackWhenDone} path={["anywhere", "goBackWhenDone"]} />
          {hasConditions(ctx, step) && (
            <Field field={WAYS_BACK} path={["anywhere", "goBack"]} layout="nested">
              <Conditions
                step={step}
                conditions={anywhere.goBack ?? []}
                path={["anywhere", "goBack"]}
                noun="way back"
              />
            </Field>
          )}
        </>
      )}
    </>
  );
}
