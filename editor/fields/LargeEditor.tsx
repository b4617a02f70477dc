import { Maximize2 } from "lucide-react";
import { type ReactElement, type ReactNode, useState } from "react";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { IconButton } from "../ui/IconButton.tsx";

/** A dialog for long text, such as a prompt of several pages. */
export function LargeEditor({
  title,
  offered,
  children,
}: {
  title: string;
  offered: boolean;
  children: ReactNode;
}): ReactElement | null {
  const [open, setOpen] = useState(false);
  if (!offered && !open) return null;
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
      <Dialog
        className="large-editor"
        size="large"
        title={title}
        open={open}
        onOpenChange={setOpen}
        footer={
          <Button variant="primary" onClick={() => setOpen(false)}>
            Done
          </Button>
        }
      >
        {children}
      </Dialog>
    </>
  );
}
