import { CircleAlert, TriangleAlert, Plus } from "lucide-react";
import { type ReactElement, type ReactNode, useState } from "react";
import { hasErrors } from "../../engine/document/problem.ts";
import { counted } from "../../utils/text.ts";
import { useSubjectProblems } from "../fields/owner.ts";
import { matching } from "../fields/suggestions.ts";
import { useReadOnly } from "../state/document.ts";
import { openSubject, type Subject, useView } from "../state/view.ts";
import { type ButtonProps, Button } from "../ui/Button.tsx";
import { type KindLook, KindIcon } from "../ui/KindIcon.tsx";
import "./subject-list.css";

export interface SubjectEntry {
  id: string;
  label: string;
  detail: string;
  keywords?: string;
  look: KindLook;
  group?: string;
  uses: number;
}

interface Props {
  type: Subject["type"];
  /** As in "Search variables". */
  name: string;
  entries: readonly SubjectEntry[];
  /** The headings, in order. */
  groups?: readonly string[];
  add: ReactNode;
  children?: ReactNode;
}

const MOST_SHOWN = 200;

export function AddButton(props: ButtonProps): ReactElement {
  return (
    <Button icon={<Plus />} {...props} disabled={useReadOnly()}>
      Add
    </Button>
  );
}

/** A searchable list in the left panel, whose entries open in the right one. */
export function SubjectList({ type, name, entries, groups, add, children }: Props): ReactElement {
  const [search, setSearch] = useState("");
  const openId = useView(({ subject }) => (subject?.type === type ? subject.id : undefined));
  const problems = useSubjectProblems(type);
  const found = matching(entries, search, MOST_SHOWN);

  function row({ id, label, detail, look, uses }: SubjectEntry): ReactElement {
    const own = problems.filter(({ subject }) => subject?.id === id);
    return (
      <li key={id}>
        <button
          type="button"
          className="subject-row"
          aria-current={id === openId || undefined}
          onClick={() => openSubject({ type, id })}
        >
          <KindIcon kind={look} />
          <span className="subject-words">
            <span className="truncate" dir="auto">
              {label}
            </span>{" "}
            <span className="truncate">{detail}</span>
          </span>{" "}
          {hasErrors(own) ? (
            <CircleAlert className="subject-error" role="img" aria-label="Has an error" />
          ) : own.length > 0 ? (
            <TriangleAlert className="subject-warning" role="img" aria-label="Has a warning" />
          ) : (
            <span className="subject-uses">{uses === 0 ? "Unused" : counted(uses, "use")}</span>
          )}
        </button>
      </li>
    );
  }

  return (
    <div className="fill-column">
      <div className="subject-tools">
        <input
          type="search"
          aria-label={`Search ${name}`}
          placeholder="Search"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        {add}
      </div>
      <div className="subject-rows">
        {(groups ?? [undefined]).map((group) => {
          const members = found.filter((entry) => entry.group === group);
          if (members.length === 0) return null;
          return (
            <div key={group ?? ""}>
              {group && <h2 className="section-title">{group}</h2>}
              <ul>{members.map(row)}</ul>
            </div>
          );
        })}
        {found.length === MOST_SHOWN && (
          <p className="subject-note">These are the first {MOST_SHOWN}. Search to find the others.</p>
        )}
        {search.trim() === ""
          ? children
          : found.length === 0 && <p className="subject-note">Nothing here matches “{search}”.</p>}
      </div>
    </div>
  );
}
