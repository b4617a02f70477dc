import { type ReactElement, useRef } from "react";
import type { Path } from "../../utils/json.ts";
import type { Condition } from "../../engine/document/project.ts";
import { field } from "../../engine/kinds/field.ts";
import { FieldView } from "../forms/FieldView.tsx";
import { OwnerContext, useOwner } from "../fields/owner.ts";
import { Segmented } from "../ui/Segmented.tsx";

type Test = Pick<Condition, "type" | "text">;

const TYPES = [
  { value: "words", label: "Model judges" },
  { value: "rule", label: "Rule decides" },
] as const;
const FIELDS = {
  words: field.template("When", {
    multiline: true,
    required: true,
    placeholder: "The caller asks about a bill",
  }),
  rule: field.expression("When", { expects: "boolean" }),
};

/** Words that the model judges, or a rule. */
export function ConditionTest({ test, path }: { test: Test; path: Path }): ReactElement {
  const owner = useOwner();
  // Remembers each type's text, so that switching type and back loses nothing.
  const setAside = useRef({ words: "", rule: "" });
  const usageLabel =
    path[0] === "conditions" ? "Condition" : path.length === 1 ? "From anywhere" : "Way back";
  function switchTo(type: Test["type"]): void {
    setAside.current[test.type] = test.text;
    const text = setAside.current[type];
    owner.update("Change condition", path, (before) => ({ ...(before as Test), type, text }));
  }
  return (
    <OwnerContext value={{ ...owner, named: `${owner.named}: ${usageLabel}` }}>
      <Segmented label="Who decides" size="small" value={test.type} options={TYPES} onChange={switchTo} />
      <FieldView key={test.type} field={FIELDS[test.type]} value={test.text} path={[...path, "text"]} />
    </OwnerContext>
  );
}
