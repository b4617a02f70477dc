import { X } from "lucide-react";
import { useId, useState, type ReactElement, type ReactNode } from "react";
import { cast, toText, type Value, type ValueType } from "../../expression-lang/index.ts";

export function Group({ title, children }: { title: string; children: ReactNode }): ReactElement {
  const id = useId();
  return (
    <div className="test-group" role="group" aria-labelledby={id}>
      <span id={id}>{title}</span>
      <div>{children}</div>
    </div>
  );
}

export function Chip({
  text,
  onShow,
  onRemove,
}: {
  text: string;
  onShow?: () => void;
  onRemove: () => void;
}): ReactElement {
  return (
    <span className="test-chip">
      {onShow ? (
        <button type="button" className="truncate" onClick={onShow}>
          {text}
        </button>
      ) : (
        <span className="truncate">{text}</span>
      )}
      <button type="button" aria-label={`Remove ${text}`} onClick={onRemove}>
        <X size={12} />
      </button>
    </span>
  );
}

export type Options = readonly (readonly [value: string, label: string])[];

/** Renders its options on first hover or focus, as a flow may have thousands of steps. */
export function Adder({
  label,
  options,
  onAdd,
}: {
  label: string;
  options: () => Options;
  onAdd: (value: string) => void;
}): ReactElement {
  const [used, setUsed] = useState(false);
  return (
    <select
      className="test-adder"
      aria-label={label}
      value=""
      onFocus={() => setUsed(true)}
      onPointerEnter={() => setUsed(true)}
      onChange={({ target }) => onAdd(target.value)}
    >
      <option value="">Add</option>
      {used &&
        options().map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
    </select>
  );
}

/** Shows the raw text while editing, and stores it cast to the variable's type. */
export function ValueBox({
  name,
  value,
  type,
  onChange,
}: {
  name: string;
  value: Value;
  type: ValueType;
  onChange: (value: Value) => void;
}): ReactElement {
  const [typed, setTyped] = useState<string>();
  const change = (text: string): void => {
    setTyped(text);
    const read = cast(text, type);
    onChange(text === "" ? null : read.ok ? read.value : text);
  };
  const placeholder = value === "" ? "empty text" : "not set";
  return (
    <input
      aria-label={`Expected value of ${name}`}
      value={typed ?? toText(value)}
      placeholder={placeholder}
      onChange={({ target }) => change(target.value)}
      onBlur={() => setTyped(undefined)}
    />
  );
}
