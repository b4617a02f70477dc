import { Plus } from "lucide-react";
import type { ReactElement } from "react";
import { toVariableName, type ValueType } from "../../expression-lang/index.ts";
import type { Project } from "../../engine/document/project.ts";
import { declareVariable } from "../../engine/edits/variables.ts";
import { currentContext } from "../state/document.ts";
import { Combobox } from "./Combobox.tsx";
import type { ChangeOptions, ControlProps } from "./control.ts";
import {
  type KnownVariable,
  knownVariables,
  TYPE_LABELS,
  typeOfVariable,
  VALUE_TYPES,
  type VariableType,
} from "./known-variables.ts";
import { matching, type Suggestion } from "./suggestions.ts";
import { plainText } from "./typed-text.ts";

interface Props extends ControlProps {
  value: string;
  /** `type` is passed when the choice is committed, not while the name is being typed. */
  onChange(name: string, options: ChangeOptions, type?: VariableType): void;
  /** The field assigns the variable, so an unknown name declares one instead of being a typo. */
  sets?: boolean;
  /** The type that it must have, which a new variable gets. */
  holds?: ValueType;
  placeholder?: string;
}

/** "Account number" becomes `Account_number`, or `account_number` if that exists. */
function nameFor(typed: string, known: readonly KnownVariable[]): string {
  const plain = plainText(typed).replace(/[{}]/g, " ").trim();
  if (plain === "") return "";
  const name = toVariableName(plain);
  if (known.some((variable) => variable.name === name)) return name;
  return known.find((variable) => variable.name.toLowerCase() === name.toLowerCase())?.name ?? name;
}

export function VariablePicker({ value, onChange, sets, holds, ...input }: Props): ReactElement {
  // The half-typed name counts as set by this very field, so it must not be suggested.
  const choices = (): KnownVariable[] =>
    knownVariables(currentContext()).filter(({ name, setOnce }) => !setOnce || !sets || name !== value);

  function create(name: string, type: ValueType | undefined): void {
    const also = type && ((project: Project): Project => declareVariable(project, { name, type }));
    onChange(name, { typing: true, also }, type ?? "any");
  }

  function suggest(search: string): Suggestion[] {
    const known = choices();
    const name = nameFor(search, known);
    const fitting = known.filter(
      (each) => !holds || each.type === holds || each.type === "any" || each.name === name,
    );
    const found = matching(
      fitting.map((each) => ({
        key: each.name,
        label: each.name,
        detail: [each.holds, each.description].filter(Boolean).join(" · "),
        pick: () => onChange(each.name, { typing: true }, each.type),
      })),
      name,
    );
    if (name === "" || known.some((each) => each.name === name)) return found;
    const fresh = (sets || holds ? [holds] : VALUE_TYPES).map((type) => ({
      key: `new ${type}`,
      label: `New variable “${name}”`,
      detail: type && TYPE_LABELS[type],
      icon: <Plus size={14} />,
      pick: () => create(name, type),
    }));
    return sets ? [...fresh, ...found] : [...found, ...fresh];
  }

  function settle(search: string): void {
    const known = choices();
    const name = nameFor(search, known);
    if (sets && name !== "" && !known.some((each) => each.name === name)) create(name, holds);
    else onChange(name, { typing: true }, typeOfVariable(currentContext(), name));
  }

  return (
    <Combobox
      placeholder={sets ? "Pick one, or type a new name" : "Pick a variable"}
      {...input}
      text={value}
      suggest={suggest}
      onType={(search) => onChange(nameFor(search, choices()), { typing: true })}
      onLeave={settle}
    />
  );
}
