import { Copy, Download, Ellipsis, FileUp, Pencil, Plus, Trash2, Workflow } from "lucide-react";
import { useEffect, useState, type ReactElement } from "react";
import { counted } from "../../utils/text.ts";
import { closeDialog, showDialog } from "../state/overlays.ts";
import { runCommand } from "../commands/registry.ts";
import { saveNow } from "../storage/autosave.ts";
import { listProjects, type ProjectSummary } from "../storage/read-project.ts";
import { useSaveState } from "../storage/save-state.ts";
import { describeTime } from "../storage/versions.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { Menu } from "../ui/Menu.tsx";
import { NameDialog } from "../ui/NameDialog.tsx";
import {
  downloadStoredProject,
  duplicateProject,
  removeProject,
  renameProject,
  switchProject,
} from "./manage-projects.ts";
import { projectTitle } from "./project-file.ts";
import "./projects.css";

const SEARCH_FROM = 8;

function ProjectRow({ summary, refresh }: { summary: ProjectSummary; refresh: () => void }): ReactElement {
  const { id, steps, savedAt } = summary;
  const title = projectTitle(summary);
  const isOpen = useSaveState((state) => state.projectId === id);
  const [asking, setAsking] = useState<"name" | "delete" | null>(null);
  const finish = (work: Promise<void>): void => {
    setAsking(null);
    void work.then(refresh);
  };
  const cancel = (): void => setAsking(null);
  const actions = [
    { label: "Rename", icon: <Pencil />, onSelect: () => setAsking("name") },
    { label: "Duplicate", icon: <Copy />, onSelect: () => finish(duplicateProject(id)) },
    { label: "Download", icon: <Download />, onSelect: () => void downloadStoredProject(id) },
    "separator" as const,
    { label: "Delete", icon: <Trash2 />, danger: true, onSelect: () => setAsking("delete") },
  ];
  return (
    <li className="stored-row">
      <button type="button" className="stored-open" onClick={() => switchProject(id)}>
        <span className="stored-icon">
          <Workflow />
        </span>
        <span className="stored-words">
          <strong className="truncate" dir="auto">
            {title}
          </strong>
          <span className="muted">
            {counted(steps, "step")} · {describeTime(savedAt)}
          </span>
        </span>
        {isOpen && <span className="stored-badge">Open now</span>}
      </button>
      <Menu
        align="end"
        items={actions}
        trigger={
          <Button
            variant="ghost"
            className="icon-button"
            aria-label={`Actions for ${title}`}
            icon={<Ellipsis />}
          />
        }
      />
      {asking === "name" && (
        <NameDialog
          title="Rename the project"
          label="Name"
          initial={summary.name}
          action="Rename"
          onName={(name) => finish(renameProject(id, name))}
          onClose={cancel}
        />
      )}
      {asking === "delete" && (
        <Dialog
          onClose={cancel}
          size="small"
          title={`Delete “${title}”?`}
          description="The project and all its versions are removed from this browser. This cannot be undone. Files on disk are left alone."
          footer={
            <>
              <Button onClick={cancel}>Cancel</Button>
              <Button variant="danger" onClick={() => finish(removeProject(id))}>
                Delete project
              </Button>
            </>
          }
        />
      )}
    </li>
  );
}

export function ProjectsDialog(): ReactElement {
  const [projects, setProjects] = useState<ProjectSummary[]>();
  const [search, setSearch] = useState("");
  const refresh = (): void =>
    void saveNow()
      .then(listProjects)
      .then(setProjects, () => setProjects([]));
  useEffect(refresh, []);
  const shown = projects?.filter((summary) =>
    projectTitle(summary).toLowerCase().includes(search.trim().toLowerCase()),
  );
  const footer = (
    <>
      <Button icon={<FileUp />} onClick={() => runCommand("project.open-file")}>
        Open a file
      </Button>
      <Button icon={<Plus />} variant="primary" onClick={() => showDialog("templates")}>
        New project
      </Button>
    </>
  );
  return (
    <Dialog
      onClose={closeDialog}
      title="Your projects"
      description="They are kept in this browser. Download one to back it up or share it."
      footer={footer}
    >
      <div className="stored-list">
        {((projects?.length ?? 0) >= SEARCH_FROM || search) && (
          <input
            type="search"
            aria-label="Search projects"
            placeholder="Search projects"
            value={search}
            onChange={({ target }) => setSearch(target.value)}
          />
        )}
        <ul aria-label="Projects">
          {shown?.map((summary) => (
            <ProjectRow key={summary.id} summary={summary} refresh={refresh} />
          ))}
        </ul>
        {shown?.length === 0 && (
          <EmptyState title={search ? "No project has that name" : "This browser holds no projects"} />
        )}
      </div>
    </Dialog>
  );
}
