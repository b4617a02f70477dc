import type { ValueType } from "../../expression-lang/index.ts";
import { projectVariables } from "../../engine/kinds/variable-scope.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";

export type VariableType = ValueType | "any";

export const TYPE_LABELS: Readonly<Record<VariableType, string>> = {
  text: "Text",
  number: "Number",
  boolean: "Yes or no",
  any: "Anything",
};
export const VALUE_TYPES: readonly ValueType[] = ["text", "number", "boolean"];

export interface KnownVariable {
  name: string;
  type: VariableType;
  /** The type's display name. */
  holds: string;
  description?: string;
  /** It is undeclared, and exists only because one field sets it. */
  setOnce: boolean;
}

export function knownVariables(ctx: ProjectContext): KnownVariable[] {
  return [...projectVariables(ctx).values()].map(({ name, type, declared, setBy }) => ({
    name,
    type,
    holds: TYPE_LABELS[type],
    description: declared?.description,
    setOnce: !declared && setBy.length === 1,
  }));
}

export function typeOfVariable(ctx: ProjectContext, name: string): VariableType {
  return projectVariables(ctx).get(name)?.type ?? "any";
}
