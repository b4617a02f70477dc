import { useId, useState, type ReactElement } from "react";
import type { ExtractionField } from "../../../engine/call/request.ts";
import type { Typed } from "./typed-values.ts";

interface Props {
  name: string;
  /** Beside the name: the type, and whether it is needed. */
  kind: string;
  description?: string;
  choices?: readonly string[];
  /** Other values can be typed as well as the choices. */
  open?: boolean;
  placeholder: string;
  value: string;
  onChange: (value: string) => void;
}

export const YES_OR_NO = ["true", "false"];
const TYPE_WORDS = { text: "text", number: "number", boolean: "true or false", any: "any value" };

export function AnswerField({
  name,
  kind,
  description,
  choices,
  open,
  placeholder,
  value,
  onChange,
}: Props): ReactElement {
  const id = useId();
  const [typing, setTyping] = useState(false);
  const control = {
    id,
    value,
    "aria-describedby": `${id}-help`,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  const options = choices?.map((choice) => <option key={choice}>{choice}</option>);
  return (
    <div className="answer-field">
      <div>
        <label htmlFor={id}>{name}</label>
        <small>{kind}</small>
      </div>
      {options?.length && !typing ? (
        <select
          {...control}
          onChange={({ target }) => {
            const isOther = target.selectedIndex > options.length;
            setTyping(isOther);
            onChange(isOther ? "" : target.value);
          }}
        >
          <option value="">{placeholder}</option>
          {options}
          {open && <option>Something else…</option>}
        </select>
      ) : (
        <input {...control} dir="auto" autoComplete="off" placeholder={placeholder} autoFocus={typing} />
      )}
      <p id={`${id}-help`} title={description}>
        {description}
      </p>
    </div>
  );
}

interface ExtractionProps {
  wanted: readonly ExtractionField[];
  placeholder: (name: string) => string;
  typed: Typed;
  onChange: (typed: Typed) => void;
}

export function ExtractionFields({ wanted, placeholder, typed, onChange }: ExtractionProps): ReactElement[] {
  return wanted.map(({ name, type, description, choices }) => (
    <AnswerField
      key={name}
      name={name}
      kind={TYPE_WORDS[type]}
      description={description}
      choices={type === "boolean" ? YES_OR_NO : choices}
      placeholder={placeholder(name)}
      value={typed.get(name) ?? ""}
      onChange={(text) => onChange(new Map(typed).set(name, text))}
    />
  ));
}
