import type { ReactElement, ReactNode } from "react";
import { isEnabled } from "../../commands/registry.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import type { MenuItem } from "../../ui/Menu.tsx";
import { canvasCommand } from "../commands.ts";

interface CommandButtonProps {
  id: string;
  icon: ReactNode;
  disabled?: boolean;
}

export function CommandButton({ id, icon, disabled }: CommandButtonProps): ReactElement {
  const command = canvasCommand(id);
  return (
    <IconButton
      label={command.label}
      shortcut={command.shortcuts?.[0]}
      icon={icon}
      disabled={disabled}
      onClick={() => command.run()}
    />
  );
}

/** Menu items for the enabled commands, with a separator between groups. */
export function commandItems(...groups: string[][]): MenuItem[] {
  return groups
    .map((ids) => ids.map(canvasCommand).filter(isEnabled))
    .filter((commands) => commands.length > 0)
    .flatMap((commands): MenuItem[] => [
      "separator",
      ...commands.map((command) => ({
        label: command.label,
        shortcut: command.shortcuts?.[0],
        danger: command === canvasCommand("delete"),
        onSelect: () => command.run(),
      })),
    ])
    .slice(1);
}
