import { Play, Terminal } from "lucide-react";
import { useState, type ReactElement } from "react";
import { isUntested, type Usable } from "../../engine/kinds/operation.ts";
import { Button } from "../ui/Button.tsx";
import { CurlDialog } from "./CurlDialog.tsx";
import { Documents } from "./Documents.tsx";
import { ListedTools } from "./ListedTools.tsx";
import { TrialDialog } from "./TrialDialog.tsx";
import "../secrets/secrets.css";
import "./workbench.css";

/** The buttons above the form: paste a curl command, and test or run the item. */
export function ItemActions({ used }: { used: Usable }): ReactElement | null {
  const [open, setOpen] = useState<"curl" | "trial">();
  const { workbench } = used.operation;
  const [tool] = used.operation.tools(used.config, used.item);
  const tests = workbench.includes("test");
  if (workbench.includes("discover") || !(tests || workbench.includes("run"))) return null;
  const close = (): void => setOpen(undefined);
  return (
    <div className="action-row">
      <Button
        size="small"
        variant={isUntested(used) ? "primary" : "secondary"}
        icon={<Play />}
        onClick={() => setOpen("trial")}
      >
        {tests ? "Test" : "Run"}
      </Button>
      {workbench.includes("curl") && (
        <Button size="small" icon={<Terminal />} onClick={() => setOpen("curl")}>
          Paste curl
        </Button>
      )}
      {tests && (
        <span className="standing" data-good={!isUntested(used)}>
          {!isUntested(used) ? "Passed Test" : used.item.config.tested ? "Changed since Test" : "Not tested"}
        </span>
      )}
      {open === "curl" && <CurlDialog item={used.item} onClose={close} />}
      {open === "trial" && tool && <TrialDialog used={used} tool={tool} onClose={close} />}
    </div>
  );
}

/** The section below the form: discovered tools or uploaded documents. */
export function ItemContents({ used }: { used: Usable }): ReactElement {
  const { workbench } = used.operation;
  return (
    <>
      {workbench.includes("discover") && <ListedTools used={used} />}
      {workbench.includes("documents") && <Documents used={used} />}
    </>
  );
}
