import "./ui/tokens.css";
import "./ui/tones.css";
import "./ui/base.css";
import "./ui/controls.css";
import "./ui/overlays.css";
import { createRoot } from "react-dom/client";
import { App } from "./app/App.tsx";
import { useOverlays } from "./state/overlays.ts";
import { followTheme } from "./app/theme.ts";
import { runShortcut } from "./commands/shortcuts.ts";
import { startChecking } from "./problems/checker.ts";
import { resumeWork } from "./projects/resume.ts";

followTheme();
startChecking();
void resumeWork();
// Keystrokes meant for a dialog that is still loading must not reach the canvas.
addEventListener("keydown", (event) => useOverlays.getState().dialog ?? runShortcut(event));
createRoot(document.getElementById("root") as HTMLElement).render(<App />);
