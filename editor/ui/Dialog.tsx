import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { useEffect, useRef, type ReactElement, type ReactNode, type RefObject } from "react";
import { Button } from "./Button.tsx";
import { dismissSuccesses } from "./toast.ts";

interface DialogProps {
  title: string;
  description?: ReactNode;
  size?: "small" | "medium" | "large";
  footer?: ReactNode;
  className?: string;
  onClose: () => void;
  children?: ReactNode;
}

/** Radix restores focus only to its own trigger, and these dialogs open from menus and shortcuts. */
function RestoreFocus({ to }: { to: RefObject<Element | null> }): null {
  useEffect(
    () => () => {
      if (document.activeElement === document.body && to.current instanceof HTMLElement) to.current.focus();
    },
    [to],
  );
  return null;
}

/** A modal dialog, open for as long as it is mounted. */
export function Dialog(props: DialogProps): ReactElement {
  const { title, description, size = "medium", footer, className = "", onClose, children } = props;
  const opener = useRef<Element | null>(null);
  return (
    <Radix.Root open onOpenChange={() => onClose()}>
      <Radix.Portal>
        <Radix.Overlay className="scrim" />
        <Radix.Content
          className={`dialog ${className}`}
          data-size={size}
          {...(description ? {} : { "aria-describedby": undefined })}
          onOpenAutoFocus={() => {
            opener.current = document.activeElement;
            dismissSuccesses();
          }}
        >
          <RestoreFocus to={opener} />
          <div className="dialog-header">
            <Radix.Title>{title}</Radix.Title>
            {description && <Radix.Description className="muted">{description}</Radix.Description>}
          </div>
          {children && <div className="dialog-body">{children}</div>}
          {footer && <div className="dialog-footer">{footer}</div>}
          <Radix.Close asChild>
            <Button variant="ghost" className="icon-button dialog-close" aria-label="Close" icon={<X />} />
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
