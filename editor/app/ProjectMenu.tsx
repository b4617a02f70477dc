import {
  ChevronDown,
  Download,
  FileInput,
  FilePlus2,
  FileUp,
  FolderOpen,
  History,
  Keyboard,
  LayoutTemplate,
  Monitor,
  Moon,
  Settings,
  Sun,
} from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { missingParts } from "../../formats/format.ts";
import { runCommand } from "../commands/registry.ts";
import { useDocument } from "../state/document.ts";
import { setTheme, useView, type Theme } from "../state/view.ts";
import { Button } from "../ui/Button.tsx";
import { Menu, type MenuAction } from "../ui/Menu.tsx";

function item(label: string, icon: ReactNode, command: string, shortcut?: string): MenuAction {
  return { label, icon, shortcut, onSelect: () => runCommand(command) };
}

export function ProjectMenu(): ReactElement {
  const chosen = useView((view) => view.theme);
  const lacksFiles = useDocument(({ project }) => missingParts(project).length > 0);
  const theme = (value: Theme, label: string, icon: ReactNode): MenuAction => ({
    label,
    icon,
    checked: value === chosen,
    onSelect: () => setTheme(value),
  });
  const trigger = (
    <Button variant="ghost" className="project-menu" aria-label="Project menu">
      <img src="favicon.svg" alt="" width={24} height={24} />
      <ChevronDown size={14} />
    </Button>
  );
  return (
    <Menu
      trigger={trigger}
      items={[
        { heading: "Callboard" },
        item("New blank project", <FilePlus2 />, "project.new"),
        item("New from a template", <LayoutTemplate />, "project.templates"),
        item("Open or import a file", <FileUp />, "project.open-file", "Mod+O"),
        ...(lacksFiles ? [item("Add missing files", <FileInput />, "project.add-files")] : []),
        item("All projects", <FolderOpen />, "project.list"),
        "separator",
        item("Project settings", <Settings />, "project.settings"),
        item("Version history", <History />, "project.versions"),
        item("Download project", <Download />, "project.download"),
        "separator",
        theme("light", "Light", <Sun />),
        theme("dark", "Dark", <Moon />),
        theme("system", "Match the system", <Monitor />),
        "separator",
        item("Keyboard shortcuts", <Keyboard />, "help.shortcuts", "?"),
      ]}
    />
  );
}
