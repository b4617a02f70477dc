import { Braces, Hash, ToggleLeft, Type } from "lucide";
import type { VariableType } from "../fields/known-variables.ts";
import type { KindLook } from "../ui/KindIcon.tsx";

export const VARIABLE_LOOKS: Readonly<Record<VariableType, KindLook>> = {
  text: { icon: Type, colour: "blue" },
  number: { icon: Hash, colour: "amber" },
  boolean: { icon: ToggleLeft, colour: "green" },
  any: { icon: Braces, colour: "slate" },
};
