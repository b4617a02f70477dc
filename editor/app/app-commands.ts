import { type Command, inGroup } from "../commands/registry.ts";
import { isTyping } from "../commands/shortcuts.ts";
import { blankProject, openAsNew } from "../projects/open-project.ts";
import { downloadProject } from "../projects/project-file.ts";
import { redo, undo, useDocument } from "../state/document.ts";
import { openSubject, setMode, setTheme, useView } from "../state/view.ts";
import { saveNow } from "../storage/autosave.ts";
import { saveFileNow } from "../storage/file-sync.ts";
import { toast } from "../ui/toast.ts";
import { showDialog, toggleProblems } from "../state/overlays.ts";

/** Inputs that do not edit the project, such as a search box, keep the browser's native undo. */
function focusIsOnProject(): boolean {
  const focused = document.activeElement;
  return (
    !isTyping(focused) ||
    focused?.closest(".project-name, .canvas-area, .right-panel[data-mode=design]") !== null
  );
}

async function keepVersion(): Promise<void> {
  const kept = await saveNow("kept");
  await saveFileNow();
  if (kept)
    toast("Edits save by themselves. This version is now kept in the history too.", { tone: "success" });
}

function playFrom(startAt: string | undefined): void {
  import("../run/store.ts").then(
    ({ playCall }) => playCall({ startAt, pointedAt: undefined }),
    // The simulator panel shows the load error.
    () => setMode("simulate"),
  );
}

export const APP_COMMANDS: readonly Command[] = [
  ...inGroup("Go to", [
    { id: "call.play", label: "Play a call", shortcuts: ["Mod+Enter"], run: () => playFrom(undefined) },
    {
      id: "call.play-from-step",
      label: "Play a call from the selected step",
      shortcuts: ["Mod+Shift+Enter"],
      run: () => playFrom([...useView.getState().selectedSteps][0]),
      enabled: () => useView.getState().selectedSteps.size === 1,
    },
    {
      id: "search",
      label: "Search steps and commands",
      shortcuts: ["Mod+K", "Mod+F"],
      whileTyping: true,
      run: () => showDialog("search"),
    },
    { id: "mode.design", label: "Design", shortcuts: ["Alt+1"], run: () => setMode("design") },
    { id: "mode.simulate", label: "Simulate", shortcuts: ["Alt+2"], run: () => setMode("simulate") },
    { id: "mode.review", label: "Review", shortcuts: ["Alt+3"], run: () => setMode("review") },
    { id: "problems.toggle", label: "Show or hide problems", shortcuts: ["Alt+P"], run: toggleProblems },
    {
      id: "help.shortcuts",
      label: "Keyboard shortcuts",
      shortcuts: ["?"],
      run: () => showDialog("shortcuts"),
    },
  ]),
  ...inGroup("Edit", [
    {
      id: "undo",
      label: "Undo",
      shortcuts: ["Mod+Z"],
      whileTyping: true,
      run: undo,
      enabled: focusIsOnProject,
    },
    {
      id: "redo",
      label: "Redo",
      shortcuts: ["Mod+Shift+Z", "Mod+Y"],
      whileTyping: true,
      run: redo,
      enabled: focusIsOnProject,
    },
  ]),
  ...inGroup("Project", [
    { id: "project.new", label: "New blank project", run: () => void openAsNew(blankProject()) },
    { id: "project.templates", label: "New from a template", run: () => showDialog("templates") },
    { id: "project.list", label: "All projects", run: () => showDialog("projects") },
    { id: "project.settings", label: "Project settings", run: () => openSubject({ type: "settings" }) },
    { id: "project.versions", label: "Version history", run: () => showDialog("versions") },
    {
      id: "project.keep",
      label: "Keep this version",
      shortcuts: ["Mod+S"],
      whileTyping: true,
      run: () => void keepVersion(),
    },
    {
      id: "project.download",
      label: "Download project",
      run: () => downloadProject(useDocument.getState().project),
    },
    { id: "project.add-files", label: "Add missing files", run: () => showDialog("add-files") },
    { id: "project.export", label: "Export", shortcuts: ["Mod+E"], run: () => showDialog("export") },
  ]),
  ...inGroup("Theme", [
    { id: "theme.light", label: "Light theme", run: () => setTheme("light") },
    { id: "theme.dark", label: "Dark theme", run: () => setTheme("dark") },
    { id: "theme.system", label: "Match the system's theme", run: () => setTheme("system") },
  ]),
];
