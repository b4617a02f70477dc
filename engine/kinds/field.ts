import * as z from "zod";
import type { Json, JsonObject } from "../../utils/json.ts";
import { WeakCache } from "../../utils/weak-cache.ts";
import type { ValueType } from "../../expression-lang/index.ts";
import type { ProjectContext } from "./kind.ts";

/** Something that an agent says: fixed text, or a prompt from which the model writes it. */
export type Line = z.output<typeof VALUES.line>;

export interface Option<T extends string = string> {
  value: T;
  label: string;
  help?: string;
}

export type ReferenceTarget = "destination" | "subflow" | "agent" | "library";
export type TextFormat = "timezone" | "phone" | "time" | "date" | "email" | "language" | "tool-name";

interface Common {
  label: string;
  help?: string;
  placeholder?: string;
  /** Collapsed by default. */
  advanced?: boolean;
  /** Stored and checked, but never shown in a form. */
  hidden?: boolean;
  /** Leaving it empty is an error. */
  required?: boolean;
  /** The field applies only while the sibling field `key` has one of these values. */
  showIf?: { key: string; is: readonly Json[] };
  /** The field applies to one way of mounting the kind. */
  only?: "step" | "tool";
}

const text = z.string();
const texts = z.array(text);

/** The schema of each field type's value. Its TypeScript type, validation and JSON Schema derive from this. */
const VALUES = {
  text,
  template: text,
  line: z.object({ mode: z.enum(["fixed", "prompt"]), text }),
  expression: text,
  variable: text,
  number: z.number(),
  toggle: z.boolean(),
  select: text,
  multiSelect: texts,
  texts,
  reference: text,
  references: texts,
  code: text,
  json: z.custom<Json>(),
  list: z.array(z.object({}) as z.ZodType<object>),
  group: z.object({}) as z.ZodType<object>,
} satisfies Record<FieldType, z.ZodType>;

/** The settings of each type of field. */
interface Options {
  /** `choices` suggests values, given the sibling fields and the project. */
  text: {
    maxLength?: number;
    multiline?: boolean;
    format?: TextFormat;
    choices?: (beside: JsonObject, ctx: ProjectContext) => string[];
  };
  /** Text with `{{variables}}`. `secrets` also allows `{{vars.name}}`; a `credential` should hold nothing else. */
  template: {
    maxLength?: number;
    multiline?: boolean;
    secrets?: boolean;
    credential?: boolean;
  };
  line: object;
  /** `assignsTo` is the key of a sibling variable field, whose type the value must have. */
  expression: { expects?: ValueType; assignsTo?: string };
  /**
   * The name of a variable that is assigned. Its type is `holds`, or the value of the sibling field `typeKey`. Text
   * is restricted to the list in the sibling field `choicesKey`, unless that is empty.
   */
  variable: { holds?: ValueType; typeKey?: string; choicesKey?: string };
  number: { min?: number; max?: number; unit?: string; integer?: boolean };
  toggle: object;
  select: { options: readonly Option[] };
  multiSelect: { options: readonly Option[] };
  texts: { format?: TextFormat };
  /** An id. For the library, `kinds` narrows what can be picked. */
  reference: { to: ReferenceTarget; kinds?: readonly string[] };
  references: { to: ReferenceTarget; kinds?: readonly string[]; max?: number };
  code: { language: "python" | "javascript" | "json"; maxLength?: number };
  json: object;
  /** `item` names one row ("update"). No two rows may share a value of the field `unique`. */
  list: { form: Form; item: string; max?: number; unique?: string };
  group: { form: Form };
}

export type FieldType = keyof Options;
type ValueOf<T extends FieldType> =
  z.output<(typeof VALUES)[T]> extends infer V ? ([V] extends [(infer Item)[]] ? readonly Item[] : V) : never;
export type FieldOf<T extends FieldType> = { type: T; initial: ValueOf<T> } & Common & Options[T];
export type Field = { [T in FieldType]: FieldOf<T> }[FieldType];

/** A kind's settings, declared once: their shape, defaults, limits, checks and form all follow from it. */
export type Form = Readonly<Record<string, Field>>;
export type ConfigOf<F extends Form> = { readonly [K in keyof F]: F[K]["initial"] };

type Settings<T extends FieldType, Given extends string = never> = Partial<
  Omit<FieldOf<T>, "type" | "label" | Given>
>;
type Typed<T extends FieldType, V> = Omit<FieldOf<T>, "initial"> & { initial: V };

const selects = new WeakCache<readonly Option[], z.ZodType>();

/** The zod schema of a field's value. A list's rows and a group are any object, unless `formSchema` says more. */
export function valueSchema(field: Field, formSchema?: (form: Form) => z.ZodType): z.ZodType {
  if (field.type === "select")
    return selects.get(field.options, (all) => z.enum(all.map(({ value }) => value)));
  if (field.type === "list" && formSchema) return z.array(formSchema(field.form));
  return field.type === "group" && formSchema ? formSchema(field.form) : VALUES[field.type];
}

function plain<T extends FieldType>(type: T, initial: ValueOf<T>) {
  return (label: string, settings: Settings<T> = {}): FieldOf<T> =>
    ({ type, label, initial, ...settings }) as unknown as FieldOf<T>;
}

function initialValues<F extends Form>(form: F): ConfigOf<F> {
  return Object.fromEntries(Object.entries(form).map(([key, { initial }]) => [key, initial])) as ConfigOf<F>;
}

export const field = {
  text: plain("text", ""),
  template: plain("template", ""),
  line: plain("line", { mode: "fixed", text: "" }),
  expression: plain("expression", ""),
  variable: plain("variable", ""),
  number: plain("number", 0),
  toggle: plain("toggle", false),
  texts: plain("texts", []),
  json: plain("json", null),
  /** The initial value defaults to the first option. */
  select<const V extends string>(
    label: string,
    options: readonly [Option<V>, ...Option<V>[]],
    settings: Settings<"select", "options" | "initial"> & { initial?: NoInfer<V> } = {},
  ): Typed<"select", V> {
    return { type: "select", label, options, initial: options[0].value, ...settings };
  },
  multiSelect<const V extends string>(
    label: string,
    options: readonly Option<V>[],
    settings: Settings<"multiSelect", "options" | "initial"> & { initial?: readonly NoInfer<V>[] } = {},
  ): Typed<"multiSelect", readonly V[]> {
    return { type: "multiSelect", label, options, initial: [], ...settings };
  },
  reference(
    label: string,
    to: ReferenceTarget,
    settings: Settings<"reference", "to"> = {},
  ): FieldOf<"reference"> {
    return { type: "reference", label, to, initial: "", ...settings };
  },
  references(
    label: string,
    to: ReferenceTarget,
    settings: Settings<"references", "to"> = {},
  ): FieldOf<"references"> {
    return { type: "references", label, to, initial: [], ...settings };
  },
  code(
    label: string,
    language: Options["code"]["language"],
    settings: Settings<"code", "language"> = {},
  ): FieldOf<"code"> {
    return { type: "code", label, language, initial: "", ...settings };
  },
  list<F extends Form>(
    label: string,
    item: string,
    form: F,
    settings: Settings<"list", "form" | "item" | "initial"> & {
      initial?: readonly ConfigOf<NoInfer<F>>[];
    } = {},
  ): Typed<"list", readonly ConfigOf<F>[]> {
    return { type: "list", label, item, form, initial: [], ...settings };
  },
  group<F extends Form>(
    label: string,
    form: F,
    settings: Settings<"group", "form" | "initial"> = {},
  ): Typed<"group", ConfigOf<F>> {
    return { type: "group", label, form, initial: initialValues(form), ...settings };
  },
};
