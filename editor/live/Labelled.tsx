import { CircleAlert, CircleCheck } from "lucide-react";
import { useId, type ReactElement, type ReactNode } from "react";
import "../fields/fields.css";
import "./live.css";

interface Props {
  label: string;
  help?: ReactNode;
  value: string;
  onChange: (value: string) => void;
  placeholder?: string;
  rows?: number;
  secret?: boolean;
  choices?: readonly string[];
}

/** A labelled input for a value that is not stored in the project. */
export function Labelled({ label, help, onChange, rows, secret, choices, ...rest }: Props): ReactElement {
  const id = useId();
  const control = {
    ...rest,
    id,
    autoComplete: "off",
    spellCheck: false,
    "aria-describedby": help ? `${id}-help` : undefined,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  return (
    <div className="field">
      <label className="field-label" htmlFor={id}>
        {label}
      </label>
      {rows ? (
        <textarea {...control} rows={rows} />
      ) : (
        <input {...control} type={secret ? "password" : "text"} list={choices && `${id}-choices`} />
      )}
      {choices && (
        <datalist id={`${id}-choices`}>
          {choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </datalist>
      )}
      {help && (
        <p className="field-help" id={`${id}-help`}>
          {help}
        </p>
      )}
    </div>
  );
}

export function Verdict({ good, children }: { good: boolean; children: ReactNode }): ReactElement {
  return (
    <p className="verdict" data-good={good} role={good ? "status" : "alert"}>
      {good ? <CircleCheck size={14} /> : <CircleAlert size={14} />}
      <span>{children}</span>
    </p>
  );
}
