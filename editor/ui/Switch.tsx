import type { ComponentProps, ReactElement } from "react";

interface SwitchProps extends Omit<ComponentProps<"button">, "onChange"> {
  label: string;
  /** The label is only for screen readers. */
  hideLabel?: boolean;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function Switch({ label, hideLabel, checked, onChange, ...rest }: SwitchProps): ReactElement {
  const control = (
    <button
      type="button"
      role="switch"
      className="switch"
      aria-label={label}
      aria-checked={checked}
      onClick={() => onChange(!checked)}
      {...rest}
    >
      <span />
    </button>
  );
  return hideLabel ? (
    control
  ) : (
    <label className="switch-row">
      <span>{label}</span>
      {control}
    </label>
  );
}
