import { Maximize2 } from "lucide-react";
import { type ReactElement, type ReactNode, useState } from "react";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { IconButton } from "../ui/IconButton.tsx";

interface Props {
  title: string;
  offered: boolean;
  children: ReactNode;
}

/** A dialog for long text, such as a prompt of several pages. */
export function LargeEditor({ title, offered, children }: Props): ReactElement {
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  const done = (
    <Button variant="primary" onClick={close}>
      Done
    </Button>
  );
  return (
    <>
      {offered && (
        <IconButton
          className="enlarge"
          size="small"
          label="Edit in a larger window"
          icon={<Maximize2 />}
          onClick={() => setOpen(true)}
        />
      )}
      {open && (
        <Dialog className="large-editor" size="large" title={title} footer={done} onClose={close}>
          {children}
        </Dialog>
      )}
    </>
  );
}
