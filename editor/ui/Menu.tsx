import { Check } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import { useRef, type ReactElement, type ReactNode } from "react";
import { Shortcut } from "./Shortcut.tsx";

export interface MenuAction {
  label: string;
  icon?: ReactNode;
  shortcut?: string;
  danger?: boolean;
  disabled?: boolean;
  /** Makes it a radio item. */
  checked?: boolean;
  onSelect: () => void;
}

export type MenuItem = MenuAction | { heading: string } | "separator";

interface MenuProps {
  trigger: ReactElement;
  items: readonly MenuItem[];
  align?: "start" | "center" | "end";
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
}

export function Menu({ trigger, items, align = "start", open, onOpenChange }: MenuProps): ReactElement {
  const opener = useRef<HTMLButtonElement>(null);
  // Radix restores focus from a timer, which would steal it from whatever an action or a quick user has focused since.
  const restoreFocus = (): void => {
    if (document.activeElement?.closest("[role=menu]")) opener.current?.focus();
  };
  const choose = (action: MenuAction): void => {
    action.onSelect();
    restoreFocus();
  };
  return (
    <Radix.Root modal={false} open={open} onOpenChange={onOpenChange}>
      <Radix.Trigger ref={opener} asChild>
        {trigger}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          className="menu"
          align={align}
          sideOffset={6}
          collisionPadding={8}
          onEscapeKeyDown={restoreFocus}
          onCloseAutoFocus={(event) => event.preventDefault()}
        >
          {items.map((item, index) => (
            <Row key={index} item={item} choose={choose} />
          ))}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

function Row({ item, choose }: { item: MenuItem; choose: (action: MenuAction) => void }): ReactElement {
  if (item === "separator") return <Radix.Separator className="menu-separator" />;
  if ("heading" in item)
    return <Radix.Label className="menu-heading section-title">{item.heading}</Radix.Label>;
  const choice = item.checked === undefined ? {} : { role: "menuitemradio", "aria-checked": item.checked };
  return (
    <Radix.Item
      className="menu-item"
      data-danger={item.danger || undefined}
      disabled={item.disabled}
      onSelect={() => choose(item)}
      // Radix focuses on hover. Letting the press refocus tells the browser not to show focus rings after a click.
      onPointerDown={({ currentTarget }) => currentTarget.blur()}
      {...choice}
    >
      {item.icon}
      <span className="truncate">{item.label}</span>
      {item.shortcut && (
        <span aria-hidden>
          <Shortcut shortcut={item.shortcut} />
        </span>
      )}
      {item.checked && <Check />}
    </Radix.Item>
  );
}
