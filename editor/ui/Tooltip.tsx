import { Tooltip as Radix } from "radix-ui";
import type { FocusEvent, ReactElement, ReactNode } from "react";
import { Keys } from "./Keys.tsx";

interface TooltipProps {
  label: ReactNode;
  keys?: string;
  children: ReactElement;
}

/** Only keyboard navigation opens a tooltip on focus. Focus restored by a closing menu or dialog does not. */
function ignoreProgrammaticFocus(event: FocusEvent): void {
  if (!event.relatedTarget || !event.currentTarget.matches(":focus-visible")) event.preventDefault();
}

export function TooltipProvider({ children }: { children: ReactNode }): ReactElement {
  return (
    <Radix.Provider delayDuration={400} skipDelayDuration={0} disableHoverableContent>
      {children}
    </Radix.Provider>
  );
}

export function Tooltip({ label, keys, children }: TooltipProps): ReactElement {
  return (
    <Radix.Root>
      <Radix.Trigger asChild onFocus={ignoreProgrammaticFocus}>
        {children}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className="tooltip" sideOffset={6} collisionPadding={8}>
          {label}
          {keys && <Keys keys={keys} />}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
