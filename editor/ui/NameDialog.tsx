import { useState, type ReactElement } from "react";
import { Button } from "./Button.tsx";
import { Dialog } from "./Dialog.tsx";
import { InPageForm } from "./InPageForm.tsx";

interface Props {
  title: string;
  description?: string;
  label: string;
  placeholder?: string;
  initial?: string;
  /** The label of the submit button. */
  action: string;
  onName: (name: string) => void;
  onClose: () => void;
}

export function NameDialog({
  label,
  placeholder,
  initial = "",
  action,
  onName,
  ...dialog
}: Props): ReactElement {
  const [name, setName] = useState(initial);
  const submit = (): void => {
    onName(name.trim());
    dialog.onClose();
  };
  return (
    <Dialog size="small" {...dialog}>
      <InPageForm className="name-form" onSubmit={submit}>
        <input
          aria-label={label}
          placeholder={placeholder}
          dir="auto"
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <Button type="submit" variant="primary">
          {action}
        </Button>
      </InPageForm>
    </Dialog>
  );
}
