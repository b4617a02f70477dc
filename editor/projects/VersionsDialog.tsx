import { Bookmark, Download, History } from "lucide-react";
import { useEffect, useState, type ReactElement } from "react";
import type { Project } from "../../engine/document/project.ts";
import { counted } from "../../utils/text.ts";
import { closeDialog } from "../state/overlays.ts";
import { edit, useReadOnly } from "../state/document.ts";
import { saveNow } from "../storage/autosave.ts";
import {
  describeTime,
  listVersions,
  readVersion,
  VERSION_REASONS,
  type Version,
} from "../storage/versions.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { toast } from "../ui/toast.ts";
import { downloadProject, projectTitle } from "./project-file.ts";
import "./projects.css";

async function withVersion(version: Version, work: (project: Project) => unknown): Promise<void> {
  const read = await readVersion(version);
  if (read.ok) await work(read.value);
  else toast(read.message, { tone: "danger" });
}

async function restore(project: Project): Promise<void> {
  const kept = await saveNow("before-restore");
  edit("Restore a version", () => project);
  closeDialog();
  toast(
    `Version restored. ${kept ? "What you had is kept in the history." : "Undo brings back what you had."}`,
    { tone: "success" },
  );
}

export function VersionsDialog(): ReactElement {
  const [versions, setVersions] = useState<Version[]>();
  const readOnly = useReadOnly();
  const refresh = (reason?: "kept"): void => void saveNow(reason).then(listVersions).then(setVersions);
  useEffect(() => refresh(), []);
  return (
    <Dialog
      onClose={closeDialog}
      title="Version history"
      description="A version is kept every few minutes while you edit. Restoring one keeps what you have now as well."
      footer={
        <Button icon={<Bookmark />} disabled={readOnly} onClick={() => refresh("kept")}>
          Keep this version
        </Button>
      }
    >
      <ul className="stored-list" aria-label="Versions">
        {versions?.map((version) => (
          <li key={version.revision} className="stored-row">
            <span className="stored-icon">{version.reason === "kept" ? <Bookmark /> : <History />}</span>
            <span className="stored-words">
              <strong>{describeTime(version.savedAt)}</strong>
              <span className="muted truncate">
                {VERSION_REASONS[version.reason]} · {counted(version.steps, "step")} · {projectTitle(version)}
              </span>
            </span>
            <Button size="small" disabled={readOnly} onClick={() => withVersion(version, restore)}>
              Restore
            </Button>
            <IconButton
              label="Download this version"
              icon={<Download />}
              onClick={() => withVersion(version, downloadProject)}
            />
          </li>
        ))}
      </ul>
      {versions?.length === 0 && (
        <EmptyState icon={<History />} title="No versions yet">
          They appear once the browser has stored this project.
        </EmptyState>
      )}
    </Dialog>
  );
}
