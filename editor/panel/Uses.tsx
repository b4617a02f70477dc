import { ChevronRight, Trash2 } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Project } from "../../engine/document/project.ts";
import type { Use } from "../../engine/edits/uses.ts";
import { edit } from "../state/document.ts";
import { openSubject, reveal } from "../state/view.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { Section } from "./Panel.tsx";

const PAGE = 50;

function visit({ location, path }: Use): void {
  if ("step" in location) reveal(location.step, path);
  else openSubject(location.subject, path);
}

function UseList({ uses }: { uses: readonly Use[] }): ReactElement {
  const [shown, setShown] = useState(PAGE);
  return (
    <ul className="uses">
      {uses.slice(0, shown).map((use, index) => (
        <li key={index}>
          <button type="button" onClick={() => visit(use)}>
            <span className="truncate" dir="auto">
              {use.name || "Unnamed"}
            </span>{" "}
            <span className="truncate muted">
              {use.sets ? "Sets it" : use.label !== use.name && use.label}
            </span>
            <ChevronRight size={14} />
          </button>
        </li>
      ))}
      {uses.length > shown && (
        <li>
          <button type="button" onClick={() => setShown(shown + PAGE)}>
            Show more ({uses.length - shown} left)
          </button>
        </li>
      )}
    </ul>
  );
}

export function Uses({ uses, none }: { uses: readonly Use[]; none: string }): ReactElement {
  return (
    <Section title="Where it is used">
      {uses.length > 0 ? <UseList uses={uses} /> : <p className="field-help">{none}</p>}
    </Section>
  );
}

interface DeleteProps {
  name: string;
  uses: readonly Use[];
  /** What deletion does to its uses. */
  effect: string;
  remove(): Project;
}

/** Deletes an unused item at once. Otherwise it asks for confirmation, listing the uses. */
export function DeleteButton({ name, uses, effect, remove }: DeleteProps): ReactElement {
  const [asking, setAsking] = useState(false);
  function confirm(): void {
    edit(`Delete ${name}`, remove);
    openSubject(null);
  }
  return (
    <>
      <IconButton
        label={`Delete ${name}`}
        icon={<Trash2 />}
        onClick={uses.length > 0 ? () => setAsking(true) : confirm}
      />
      {asking && (
        <Dialog
          onClose={() => setAsking(false)}
          size="small"
          title={`Delete ${name}?`}
          description={`It is used in ${uses.length === 1 ? "one place" : `${uses.length} places`}. ${effect}`}
          footer={
            <>
              <Button onClick={() => setAsking(false)}>Keep it</Button>
              <Button variant="danger" onClick={confirm}>
                Delete
              </Button>
            </>
          }
        >
          <UseList uses={uses} />
        </Dialog>
      )}
    </>
  );
}
