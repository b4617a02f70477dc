import type { ComponentProps, ReactElement } from "react";

interface Props<T extends string> extends Omit<ComponentProps<"select">, "onChange"> {
  value: T;
  options: readonly { value: T; label: string }[];
  onChange: (value: T) => void;
}

export function Select<T extends string>({ options, onChange, ...select }: Props<T>): ReactElement {
  return (
    <select {...select} onChange={({ target }) => onChange(target.value as T)}>
      {options.map(({ value, label }) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}
