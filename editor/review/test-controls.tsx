import { X } from "lucide-react";
import { useId, useState, type ReactElement, type ReactNode } from "react";
import type { Option } from "../../engine/kinds/field.ts";
import { cast, toText, type Value, type ValueType } from "../../expression-lang/index.ts";
import { Select } from "../ui/Select.tsx";

export function Group({ title, children }: { title: string; children: ReactNode }): ReactElement {
  const id = useId();
  return (
    <div className="test-group" role="group" aria-labelledby={id}>
      <span id={id}>{title}</span>
      <div>{children}</div>
    </div>
  );
}

interface ChipProps {
  text: string;
  onShow?: () => void;
  onRemove: () => void;
}

export function Chip({ text, onShow, onRemove }: ChipProps): ReactElement {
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

interface AdderProps {
  label: string;
  options: () => Option[];
  onAdd: (value: string) => void;
}

/** Renders its options on first hover or focus, as a flow may have thousands of steps. */
export function Adder({ label, options, onAdd }: AdderProps): ReactElement {
  const [used, setUsed] = useState(false);
  return (
    <Select
      className="test-adder"
      aria-label={label}
      value=""
      options={[{ value: "", label: "Add" }, ...(used ? options() : [])]}
      onFocus={() => setUsed(true)}
      onPointerEnter={() => setUsed(true)}
      onChange={onAdd}
    />
  );
}

interface ValueBoxProps {
  name: string;
  value: Value;
  type: ValueType;
  onChange: (value: Value) => void;
}

/** Shows the raw text while editing, and stores it cast to the variable's type. */
export function ValueBox({ name, value, type, onChange }: ValueBoxProps): ReactElement {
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
