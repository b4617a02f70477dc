import type { ReactElement } from "react";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { showDialog, showNotice, type Notice, type DialogName } from "../state/overlays.ts";

function close(): void {
  showNotice(null);
}

function goOn(dialog: DialogName): void {
  close();
  showDialog(dialog);
}

export function NoticeDialog({ title, description, notes, next }: Notice): ReactElement {
  const footer = (
    <>
      {next && <Button onClick={() => goOn(next.dialog)}>{next.label}</Button>}
      <Button variant="primary" onClick={close}>
        OK
      </Button>
    </>
  );
  return (
    <Dialog onClose={close} title={title} description={description} footer={footer}>
      {notes && (
        <ul className="notice-notes" aria-label="Notes" tabIndex={0}>
          {notes.map((note, index) => (
            <li key={index}>{note}</li>
          ))}
        </ul>
      )}
    </Dialog>
  );
}
