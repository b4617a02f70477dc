import { Check } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import { useRef, type ReactElement, type ReactNode } from "react";
import { Keys } from "./Keys.tsx";

export interface MenuAction {
  label: string;
  icon?: ReactNode;
  keys?: string;
  danger?: boolean;
  disabled?: boolean;
  /** Given for each item of a choice. */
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
  const chosen = useRef<MenuAction>(undefined);
  // The action runs after Radix has restored focus to the trigger, so that it can move focus elsewhere.
  const runChosen = (): void => {
    const action = chosen.current;
    chosen.current = undefined;
    if (action) queueMicrotask(action.onSelect);
  };
  return (
    <Radix.Root modal={false} open={open} onOpenChange={onOpenChange}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          className="menu"
          align={align}
          sideOffset={6}
          collisionPadding={8}
          onCloseAutoFocus={runChosen}
        >
          {items.map((item, index) => (
            <Row key={index} item={item} choose={(action) => (chosen.current = action)} />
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
      {...choice}
    >
      {item.icon}
      <span className="truncate">{item.label}</span>
      {item.keys && (
        <span aria-hidden>
          <Keys keys={item.keys} />
        </span>
      )}
      {item.checked && <Check />}
    </Radix.Item>
  );
}
