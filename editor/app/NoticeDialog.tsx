import type { ReactElement } from "react";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { showDialog, showNotice, type Notice } from "../state/overlays.ts";

export function NoticeDialog({
  notice: { title, description, notes, next },
}: {
  notice: Notice;
}): ReactElement {
  const close = (): void => showNotice(null);
  return (
    <Dialog
      open
      onOpenChange={close}
      title={title}
      description={description}
      footer={
        <>
          {next && (
            <Button
              onClick={() => {
                close();
                showDialog(next.dialog);
              }}
            >
              {next.label}
            </Button>
          )}
          <Button variant="primary" onClick={close}>
            OK
          </Button>
        </>
      }
    >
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
