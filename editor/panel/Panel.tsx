import { type ReactElement, type ReactNode, useId } from "react";
import type { Finding } from "../../engine/document/problem.ts";
import { OtherProblems } from "../fields/ProblemList.tsx";
import { endCoalescing, useReadOnly } from "../state/document.ts";
import { type KindLook, KindIcon } from "../ui/KindIcon.tsx";
import "../fields/fields.css";
import "./panel.css";

interface PanelProps {
  look: KindLook;
  title: string;
  /** Shown instead of the title, which is then only for screen readers. */
  titleInput?: ReactNode;
  caption?: ReactNode;
  description?: string;
  actions?: ReactNode;
  /** Those that no field shows are listed at the bottom, where they cause no layout shift. */
  problems?: readonly Finding[];
  /** Still usable in a read-only project. */
  footer?: ReactNode;
  children?: ReactNode;
}

/** The layout of every right-hand panel in Design mode. */
export function Panel({
  look,
  title,
  titleInput,
  caption,
  description,
  actions,
  problems = [],
  footer,
  children,
}: PanelProps): ReactElement {
  const readOnly = useReadOnly();
  return (
    <div className="fill-column" onBlur={endCoalescing}>
      <fieldset className="inspector-head" role="presentation" disabled={readOnly}>
        <KindIcon kind={look} size={28} />
        <div className="inspector-title">
          <h2 className={titleInput ? "visually-hidden" : "truncate"} dir="auto">
            {title}
          </h2>
          {titleInput}
          {caption && <div className="inspector-caption">{caption}</div>}
        </div>
        {actions}
      </fieldset>
      <div className="inspector-body" tabIndex={readOnly ? 0 : undefined}>
        {description && <p className="inspector-description">{description}</p>}
        <fieldset role="presentation" disabled={readOnly}>
          {children}
        </fieldset>
        {footer}
      </div>
      <fieldset className="inspector-problems" role="presentation" disabled={readOnly}>
        <OtherProblems problems={problems} />
      </fieldset>
    </div>
  );
}

interface SectionProps {
  title?: string;
  aside?: ReactNode;
  children: ReactNode;
}

export function Section({ title, aside, children }: SectionProps): ReactElement {
  const id = useId();
  return (
    <div className="inspector-section" {...(title && { role: "group", "aria-labelledby": id })}>
      {title && (
        <div className="field-head">
          <h3 id={id}>{title}</h3>
          {aside}
        </div>
      )}
      {children}
    </div>
  );
}

export function Tag({ children }: { children: ReactNode }): ReactElement {
  return <span className="mark">{children}</span>;
}
