import type { ReactElement } from "react";
import { useCommands } from "../commands/registry.ts";
import { FileOpener } from "../projects/FileOpener.tsx";
import { useSaveState } from "../storage/save-state.ts";
import { PanelBoundary } from "../ui/PanelBoundary.tsx";
import { Progress } from "../ui/Progress.tsx";
import { Toasts } from "../ui/Toasts.tsx";
import { TooltipProvider } from "../ui/Tooltip.tsx";
import { APP_COMMANDS } from "./app-commands.ts";
import { OpenOverlays } from "./OpenOverlays.tsx";
import { SaveBanner } from "./SaveBanner.tsx";
import { TopBar } from "./TopBar.tsx";
import { Workspace } from "./Workspace.tsx";
import "./app.css";

function Editor(): ReactElement {
  useCommands(APP_COMMANDS);
  return (
    <PanelBoundary name="The editor">
      <TopBar />
      <SaveBanner />
      <Workspace />
      <FileOpener />
      <OpenOverlays />
    </PanelBoundary>
  );
}

function Starting(): ReactElement {
  return (
    <div className="starting">
      <img src="favicon.svg" alt="" width={40} height={40} />
      <Progress label="Opening Callboard" />
    </div>
  );
}

export function App(): ReactElement {
  const ready = useSaveState((state) => state.projectId !== "");
  return (
    <TooltipProvider>
      <div className="app">{ready ? <Editor /> : <Starting />}</div>
      <Toasts />
    </TooltipProvider>
  );
}
