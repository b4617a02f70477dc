import type { ReactElement } from "react";
import { error } from "../../engine/document/problem.ts";
import type { Json } from "../../utils/json.ts";
import { readJson } from "../../engine/document/read-json.ts";
import { type Result, succeed } from "../../utils/result.ts";
import { CodeInput } from "../rules/CodeInput.tsx";
import type { FieldProps } from "../fields/control.ts";
import { useDraft } from "../fields/draft.ts";
import { Field, Limit } from "../fields/Field.tsx";
import { ProblemList } from "../fields/ProblemList.tsx";

export function CodeField({ field, value, path, onChange }: FieldProps<"code">): ReactElement {
  return (
    <Field
      field={field}
      path={path}
      layout="choices"
      aside={<Limit used={value.length} most={field.maxLength} />}
    >
      <CodeInput
        label={field.label}
        language={field.language}
        placeholder={field.placeholder}
        value={value}
        onChange={onChange}
      />
    </Field>
  );
}

/** Accepts smart quotes, which word processors and chat apps put into pasted JSON. */
function readTyped(text: string): Result<unknown> {
  if (text.trim() === "") return succeed(null);
  const read = readJson(text);
  const straightened = read.ok ? read : readJson(text.replace(/[“”„]/g, '"'));
  return straightened.ok ? straightened : read;
}

export function JsonField({ field, value, path, onChange }: FieldProps<"json">): ReactElement {
  const [typed, keep] = useDraft(value);
  const reading = typed === undefined ? undefined : readTyped(typed);
  function type(text: string): void {
    const read = readTyped(text);
    keep(text, read.ok ? ((read.value as Json) ?? field.initial) : value);
    if (read.ok) onChange(read.value as Json, { typing: true });
  }
  const unsaved = reading?.ok === false && (
    <ProblemList
      problems={[error("not-json", `Not saved yet. ${reading.message.replace("The file", "This")}`)]}
    />
  );
  return (
    <Field field={field} path={path} layout="choices" after={unsaved}>
      <CodeInput
        label={field.label}
        language="json"
        placeholder={field.placeholder}
        value={typed ?? (value === null ? "" : JSON.stringify(value, null, 2))}
        onChange={type}
      />
    </Field>
  );
}
