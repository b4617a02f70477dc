import { Download, Info, TriangleAlert } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { runCommand } from "../commands/registry.ts";
import { copyOf } from "../projects/project-file.ts";
import { resumeProject } from "../projects/resume.ts";
import { useDocument, useReadOnly } from "../state/document.ts";
import { saveNow } from "../storage/autosave.ts";
import { adoptRescued } from "../projects/open-project.ts";
import { saveFileNow } from "../storage/file-sync.ts";
import { useSaveState } from "../storage/save-state.ts";
import { Button } from "../ui/Button.tsx";
import { showDialog } from "../state/overlays.ts";

interface BannerProps {
  tone: "info" | "warning" | "danger";
  message: string;
  children?: ReactNode;
}

function Banner({ tone, message, children }: BannerProps): ReactElement {
  return (
    <div className="banner" data-tone={tone} role={tone === "info" ? "status" : "alert"}>
      {tone === "info" ? <Info /> : <TriangleAlert />}
      <p>{message}</p>
      {children}
      <Button size="small" icon={<Download />} onClick={() => runCommand("project.download")}>
        Download
      </Button>
    </div>
  );
}

async function settle(keep: "mine" | "disk"): Promise<void> {
  await (await import("../projects/served-project.ts")).settleWithDisk(keep);
}

/** Stays on screen for as long as edits are not being saved. */
export function SaveBanner(): ReactElement | null {
  const trouble = useSaveState((state) => state.trouble);
  const fileTrouble = useSaveState((state) => state.file?.trouble);
  const readOnly = useReadOnly();
  const { projectId, file } = useSaveState.getState();
  if (trouble && trouble.type !== "failed") {
    return (
      <Banner
        tone="warning"
        message={`This project was ${trouble.type} in another tab, so your edits here are not being saved.`}
      >
        <Button
          size="small"
          variant="primary"
          onClick={() => adoptRescued(copyOf(useDocument.getState().project))}
        >
          Keep mine as a copy
        </Button>
        {trouble.type === "changed" && (
          <Button size="small" onClick={() => resumeProject(projectId)}>
            Discard mine and load theirs
          </Button>
        )}
      </Banner>
    );
  }
  if (fileTrouble?.type === "changed") {
    return (
      <Banner tone="warning" message={`${fileTrouble.message} Nothing is saved to it until you choose.`}>
        <Button size="small" onClick={() => settle("disk")}>
          Load the file
        </Button>
        <Button size="small" onClick={() => settle("mine")}>
          Replace it with mine
        </Button>
      </Banner>
    );
  }
  if (fileTrouble) {
    const elsewhere = trouble
      ? "This browser cannot store them either, so download them."
      : "They are kept in this browser meanwhile.";
    return (
      <Banner
        tone="danger"
        message={`Your edits are not saved to ${file?.name}. ${fileTrouble.message} ${elsewhere}`}
      >
        <Button size="small" onClick={saveFileNow}>
          Try again
        </Button>
      </Banner>
    );
  }
  if (trouble) {
    const outcome = file
      ? `Edits still go to ${file.name}, but no versions are kept.`
      : "Your latest edits are not saved. Download the project to keep them.";
    return (
      <Banner tone={file ? "warning" : "danger"} message={`${trouble.message} ${outcome}`}>
        <Button size="small" onClick={() => showDialog("projects")}>
          Free up space
        </Button>
        <Button size="small" onClick={() => saveNow()}>
          Try again
        </Button>
      </Banner>
    );
  }
  return readOnly ? (
    <Banner
      tone="info"
      message="A newer Callboard saved this project, so it is read-only here. Update Callboard to edit it."
    />
  ) : null;
}
