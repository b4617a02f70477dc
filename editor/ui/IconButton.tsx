import { X } from "lucide-react";
import type { ReactElement } from "react";
import { Button, type ButtonProps } from "./Button.tsx";
import { Tooltip } from "./Tooltip.tsx";

interface IconButtonProps extends ButtonProps {
  /** The accessible name and the tooltip. The icon is `icon` or the child. */
  label: string;
  shortcut?: string;
}

export function IconButton({ label, shortcut, className = "", ...rest }: IconButtonProps): ReactElement {
  return (
    <Tooltip label={label} shortcut={shortcut}>
      <Button variant="ghost" aria-label={label} className={`icon-button ${className}`} {...rest} />
    </Tooltip>
  );
}

/** The cross that takes an entry out of a list. */
export function RemoveButton({ name, ...rest }: ButtonProps & { name: string }): ReactElement {
  return <IconButton size="small" label={`Remove ${name}`} icon={<X />} {...rest} />;
}
