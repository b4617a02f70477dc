import { Tooltip as Radix } from "radix-ui";
import type { FocusEvent, ReactElement, ReactNode } from "react";
import { Shortcut } from "./Shortcut.tsx";

interface TooltipProps {
  label: ReactNode;
  shortcut?: string;
  children: ReactElement;
}

/** Only keyboard navigation opens a tooltip on focus. Focus restored by a closing menu or dialog does not. */
function ignoreProgrammaticFocus(event: FocusEvent): void {
  const from = event.relatedTarget;
  if (!from || from.closest("[role=menu]") || !event.currentTarget.matches(":focus-visible"))
    event.preventDefault();
}

export function TooltipProvider({ children }: { children: ReactNode }): ReactElement {
  return (
    <Radix.Provider delayDuration={400} skipDelayDuration={0} disableHoverableContent>
      {children}
    </Radix.Provider>
  );
}

export function Tooltip({ label, shortcut, children }: TooltipProps): ReactElement {
  return (
    <Radix.Root>
      <Radix.Trigger asChild onFocus={ignoreProgrammaticFocus}>
        {children}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className="tooltip" sideOffset={6} collisionPadding={8}>
          {label}
          {shortcut && <Shortcut shortcut={shortcut} />}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
