import { Check, CircleAlert, CircleDashed, Lock } from "lucide-react";
import type { ReactElement } from "react";
import { useReadOnly } from "../state/document.ts";
import { useSaveState, type SaveState } from "../storage/save-state.ts";
import { Button } from "../ui/Button.tsx";
import { Tooltip } from "../ui/Tooltip.tsx";
import { showDialog } from "../state/overlays.ts";

const ICONS = { Saved: Check, Saving: CircleDashed, "Not saved": CircleAlert, "Read-only": Lock };

function stateOf(browser: SaveState): keyof typeof ICONS {
  const { trouble, unsaved } = browser.file ?? browser;
  if (trouble || (browser.trouble && browser.trouble.type !== "failed")) return "Not saved";
  return unsaved ? "Saving" : "Saved";
}

export function SavedState(): ReactElement {
  const saving = useSaveState(stateOf);
  const path = useSaveState((state) => state.file?.path);
  const state = useReadOnly() ? "Read-only" : saving;
  const Icon = ICONS[state];
  return (
    <Tooltip label={`Saves ${path ? `to ${path}` : "in this browser"}. Click for earlier versions.`}>
      <Button
        variant="ghost"
        size="small"
        className="saved-state"
        data-saved={state}
        data-file={path !== undefined || undefined}
        icon={<Icon />}
        onClick={() => showDialog("versions")}
      >
        {state === "Saved" && path ? "Saved to file" : state}
      </Button>
    </Tooltip>
  );
}
