import { LayoutTemplate, Play, Redo2, Search, Undo2, Upload } from "lucide-react";
import { useEffect, type ReactElement } from "react";
import { runCommand } from "../commands/registry.ts";
import { ProblemCount } from "../problems/ProblemCount.tsx";
import { projectTitle } from "../projects/project-file.ts";
import { edit, endCoalescing, redo, undo, useDocument, useReadOnly } from "../state/document.ts";
import { setMode, useView } from "../state/view.ts";
import { Button } from "../ui/Button.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { Segmented } from "../ui/Segmented.tsx";
import { showDialog } from "../state/overlays.ts";
import { ProjectMenu } from "./ProjectMenu.tsx";
import { SavedState } from "./SavedState.tsx";

const MODES = [
  { value: "design", label: "Design" },
  { value: "simulate", label: "Simulate" },
  { value: "review", label: "Review" },
] as const;

function ProjectName(): ReactElement {
  const name = useDocument((state) => state.project.name);
  const readOnly = useReadOnly();
  const title = projectTitle({ name });
  useEffect(() => void (document.title = `${title} – Callboard`), [title]);
  return (
    <div className="project-name">
      {/* The hidden heading sizes the input. */}
      <h1>{name || title}</h1>
      <input
        aria-label="Project name"
        dir="auto"
        value={name}
        placeholder={title}
        readOnly={readOnly}
        spellCheck={false}
        onChange={({ target }) =>
          edit("Rename the project", (project) => ({ ...project, name: target.value }), {
            coalesce: "project name",
          })
        }
        onBlur={endCoalescing}
        onKeyDown={(event) =>
          event.key === "Enter" && !event.nativeEvent.isComposing && event.currentTarget.blur()
        }
      />
    </div>
  );
}

function UndoRedo(): ReactElement {
  const undoes = useDocument((state) => state.past.at(-1)?.label);
  const redoes = useDocument((state) => state.future.at(-1)?.label);
  return (
    <div className="top-bar-pair">
      <IconButton
        label={undoes ? `Undo: ${undoes}` : "Undo"}
        shortcut="Mod+Z"
        icon={<Undo2 />}
        disabled={!undoes}
        onClick={undo}
      />
      <IconButton
        label={redoes ? `Redo: ${redoes}` : "Redo"}
        shortcut="Mod+Shift+Z"
        icon={<Redo2 />}
        disabled={!redoes}
        onClick={redo}
      />
    </div>
  );
}

export function TopBar(): ReactElement {
  const mode = useView((view) => view.mode);
  return (
    <header className="top-bar">
      <div className="top-bar-side">
        <ProjectMenu />
        <ProjectName />
        <SavedState />
        <UndoRedo />
      </div>
      <Segmented label="Mode" value={mode} options={MODES} onChange={setMode} />
      <div className="top-bar-side top-bar-actions">
        <IconButton
          label="Search steps and commands"
          shortcut="Mod+K"
          icon={<Search />}
          onClick={() => showDialog("search")}
        />
        <Button
          variant="ghost"
          className="top-bar-templates"
          icon={<LayoutTemplate />}
          onClick={() => showDialog("templates")}
        >
          <span>Templates</span>
        </Button>
        <ProblemCount />
        <Button icon={<Upload />} onClick={() => showDialog("export")}>
          Export
        </Button>
        <Button
          variant="primary"
          icon={<Play fill="currentColor" size={13} />}
          onClick={() => runCommand("call.play")}
        >
          Play a call
        </Button>
      </div>
    </header>
  );
}
