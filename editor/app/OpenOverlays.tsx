import type { ComponentType, ReactElement } from "react";
import { ProjectsDialog } from "../projects/ProjectsDialog.tsx";
import { TemplatesDialog } from "../projects/TemplatesDialog.tsx";
import { VersionsDialog } from "../projects/VersionsDialog.tsx";
import { CommandPalette } from "../search/CommandPalette.tsx";
import { closeDialog, useOverlays, type DialogName, showNotice } from "../state/overlays.ts";
import { onDemand } from "../ui/on-demand.tsx";
import { PanelBoundary } from "../ui/PanelBoundary.tsx";
import { Progress } from "../ui/Progress.tsx";
import { NoticeDialog } from "./NoticeDialog.tsx";
import { ShortcutSheet } from "./ShortcutSheet.tsx";

const DIALOGS: Record<DialogName, ComponentType> = {
  projects: ProjectsDialog,
  templates: TemplatesDialog,
  versions: VersionsDialog,
  search: CommandPalette,
  shortcuts: ShortcutSheet,
  "add-files": onDemand(async () => (await import("../export/AddFilesDialog.tsx")).AddFilesDialog),
  export: onDemand(async () => (await import("../export/ExportDialog.tsx")).ExportDialog),
};

export function OpenOverlays(): ReactElement {
  const { dialog, notice, task } = useOverlays();
  const Shown = dialog && DIALOGS[dialog];
  return (
    <div className="overlays">
      {Shown && (
        <PanelBoundary key={dialog} name="This window" onDismiss={closeDialog}>
          <Shown />
        </PanelBoundary>
      )}
      {notice && (
        <PanelBoundary name="This message" onDismiss={() => showNotice(null)}>
          <NoticeDialog {...notice} />
        </PanelBoundary>
      )}
      {task && (
        <div className="task" role="status">
          <Progress label={task} />
        </div>
      )}
    </div>
  );
}
