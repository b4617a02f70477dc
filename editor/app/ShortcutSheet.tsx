import type { ReactElement } from "react";
import { closeDialog } from "../state/overlays.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { Shortcut } from "../ui/Shortcut.tsx";
import { allCommands, byGroup } from "../commands/registry.ts";

export function ShortcutSheet(): ReactElement {
  return (
    <Dialog
      onClose={closeDialog}
      size="large"
      title="Keyboard shortcuts"
      description="Drag empty canvas to pan, Shift-drag to select, and scroll or pinch to zoom."
    >
      <div className="shortcut-sheet" role="group" aria-label="Shortcuts" tabIndex={0}>
        {byGroup(allCommands().filter(({ shortcuts }) => shortcuts?.length)).map(([group, commands]) => (
          <div key={group}>
            <h3 className="section-title">{group}</h3>
            <dl>
              {commands.map(({ id, label, shortcuts }) => (
                <div key={id}>
                  <dt>{label}</dt>
                  <dd>
                    <Shortcut shortcut={shortcuts?.[0] ?? ""} />
                  </dd>
                </div>
              ))}
            </dl>
          </div>
        ))}
      </div>
    </Dialog>
  );
}
