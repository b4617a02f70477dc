import { FilePlus2 } from "lucide-react";
import { useRef, useState, type ReactElement } from "react";
import { missingParts } from "../../formats/format.ts";
import { addReferencedFile } from "../../formats/open.ts";
import { closeDialog } from "../state/overlays.ts";
import { textOfFile } from "../projects/import-file.ts";
import { edit, useDocument } from "../state/document.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { FileInput } from "../ui/FileInput.tsx";
import "./export.css";

interface Outcome {
  ok: boolean;
  text: string;
}

async function addFile(file: File): Promise<Outcome> {
  const text = await textOfFile(file);
  const before = useDocument.getState().project;
  const added = text.ok ? await addReferencedFile(before, text.value, file.name) : text;
  if (!added.ok) return { ok: false, text: `${file.name} was not added. ${added.message}` };
  if (useDocument.getState().project !== before)
    return {
      ok: false,
      text: `${file.name} was not added, because the project changed meanwhile. Choose it again.`,
    };
  edit(`Add ${file.name}`, () => added.value.project);
  return { ok: true, text: [`Added ${file.name}.`, ...added.value.notes].join(" ") };
}

/** Adds the parts that an imported file references but does not contain. */
export function AddFilesDialog(): ReactElement {
  const { project, readOnly } = useDocument();
  const missing = missingParts(project);
  const input = useRef<HTMLInputElement>(null);
  const [outcomes, setOutcomes] = useState<Outcome[]>([]);
  const add = async (files: File[]): Promise<void> => {
    const done: Outcome[] = [];
    for (const file of files) done.push(await addFile(file));
    setOutcomes(done);
  };
  const description =
    missing.length > 0
      ? "The imported file refers to these and does not hold them. Export each from where it was made, then add it here."
      : "This project holds everything that it refers to.";
  const footer = (
    <>
      <Button onClick={closeDialog}>Done</Button>
      {missing.length > 0 && (
        <Button
          variant="primary"
          icon={<FilePlus2 />}
          disabled={readOnly}
          onClick={() => input.current?.click()}
        >
          Choose files
        </Button>
      )}
    </>
  );
  return (
    <Dialog onClose={closeDialog} title="Add missing files" description={description} footer={footer}>
      <div className="missing-parts">
        {missing.length > 0 && (
          <ul aria-label="Missing">
            {missing.map(({ type, id, name }) => (
              <li key={`${type} ${id}`}>
                <strong>{name}</strong> <span className="muted">{name === id ? type : `${type} ${id}`}</span>
              </li>
            ))}
          </ul>
        )}
        {outcomes.map(({ ok, text }, index) => (
          <p key={index} role={ok ? "status" : "alert"}>
            {text}
          </p>
        ))}
        <FileInput ref={input} multiple label="Files to add" onPick={add} />
      </div>
    </Dialog>
  );
}
