import { ChevronRight } from "lucide-react";
import { useState, type ReactElement, type ReactNode } from "react";

interface CollapsibleProps {
  title: ReactNode;
  /** A short summary of the content, shown at the right. */
  hint?: ReactNode;
  defaultOpen?: boolean;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  children: ReactNode;
}

/** Its content is mounted only while it is open. */
export function Collapsible({
  title,
  hint,
  defaultOpen = false,
  open,
  onOpenChange,
  children,
}: CollapsibleProps): ReactElement {
  const [chosen, setChosen] = useState(defaultOpen);
  const shown = open ?? chosen;
  const toggle = (): void => {
    setChosen(!shown);
    onOpenChange?.(!shown);
  };
  return (
    <div className="collapsible">
      <button type="button" className="collapsible-title" aria-expanded={shown} onClick={toggle}>
        <ChevronRight size={14} />
        {title}
        {hint !== undefined && <span className="collapsible-hint truncate">{hint}</span>}
      </button>
      {shown && <div className="collapsible-body">{children}</div>}
    </div>
  );
}
