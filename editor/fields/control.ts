import type { Path } from "../../utils/json.ts";
import type { Project } from "../../engine/document/project.ts";
import type { FieldOf, FieldType } from "../../engine/kinds/field.ts";

/** The attributes that associate a control with its label, help and problems. */
export interface ControlProps {
  id?: string;
  "aria-label"?: string;
  "aria-describedby"?: string;
  "aria-invalid"?: boolean;
  "aria-required"?: boolean;
}

export interface ChangeOptions {
  /** A keystroke: consecutive ones in a field merge into one undo step. */
  typing?: boolean;
  /** The path of the field being typed in, when the change is applied to one of its ancestors. */
  field?: Path;
  /** Also remove the links of any exits that this change removes. */
  dropsExits?: boolean;
  /** A further edit in the same undo step, such as declaring a new variable. */
  also?: (project: Project) => Project;
}

export type Change<T> = (value: T, options?: ChangeOptions) => void;

export interface FieldProps<T extends FieldType> {
  field: FieldOf<T>;
  value: FieldOf<T>["initial"];
  /** Relative to the owning step, destination or library item. */
  path: Path;
  onChange: Change<FieldOf<T>["initial"] | undefined>;
}
