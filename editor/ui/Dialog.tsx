import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { useRef, type ReactElement, type ReactNode } from "react";
import { Button } from "./Button.tsx";
import { dismissSuccesses } from "./toast.ts";

interface DialogProps {
  open: boolean;
  onOpenChange: (open: boolean) => void;
  /** Called once it has gone and the focus is back. */
  onClosed?: () => void;
  title: string;
  description?: ReactNode;
  size?: "small" | "medium" | "large";
  footer?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Dialog(props: DialogProps): ReactElement {
  const { open, onOpenChange, title, description, size = "medium", footer, className = "", children } = props;
  // Radix returns focus only to a trigger of its own, and ours open from menus and shortcuts.
  const opener = useRef<Element | null>(null);
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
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
          onCloseAutoFocus={() => {
            if (document.activeElement === document.body && opener.current instanceof HTMLElement)
              opener.current.focus();
            props.onClosed?.();
          }}
        >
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
