import type { Path } from "../../utils/json.ts";
import type { Project } from "../../engine/document/project.ts";
import type { FieldOf, FieldType } from "../../engine/kinds/field.ts";

/** What ties a control to its label, help and problems. */
export interface ControlProps {
  id?: string;
  "aria-label"?: string;
  "aria-describedby"?: string;
  "aria-invalid"?: boolean;
  "aria-required"?: boolean;
}

export interface ChangeOptions {
  /** One keystroke of many, which undo takes back together. */
  typing?: boolean;
  /** The field being typed in, where the change is made to something around it. */
  field?: Path;
  /** It removes something for good, so the links of any exits that go with it go too. */
  dropsExits?: boolean;
  /** Something else that belongs to the same undo step, such as declaring the variable that was named. */
  also?: (project: Project) => Project;
}

export type Change<T> = (value: T, options?: ChangeOptions) => void;

export interface FieldProps<T extends FieldType> {
  field: FieldOf<T>;
  value: FieldOf<T>["initial"];
  /** From the step, destination or library item that holds it. */
  path: Path;
  onChange: Change<FieldOf<T>["initial"] | undefined>;
}
