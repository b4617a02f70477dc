import { Zap } from "lucide-react";
import { useEffect, useState, type ReactElement } from "react";
import { useCommands } from "../commands/registry.ts";
import { shownBranch, shownSnapshot, useRun } from "../run/store.ts";
import { Button } from "../ui/Button.tsx";
import { askLive, stopAsking } from "./live-call.ts";
import { LiveDialog } from "./LiveDialog.tsx";
import { isLive, useLive } from "./settings.ts";
import "./live.css";

/** Only the end of a branch is answered automatically, so stepping back sends no request. */
function useLiveAnswers(): void {
  const program = useRun((run) => shownBranch(run)?.program);
  const waiting = useRun((run) => {
    const state = shownSnapshot(run)?.state;
    const atEnd = run.at + 1 === shownBranch(run)?.snapshots.length;
    return atEnd && state?.context.request && run.claim?.(state.context.request) ? state : undefined;
  });
  const shown = useRun((run) => shownSnapshot(run)?.state);
  useEffect(() => {
    if (program && waiting && waiting === shown) void askLive(program, waiting);
    return stopAsking;
  }, [program, waiting, shown]);
}

export function LiveControls(): ReactElement {
  const [open, setOpen] = useState<boolean>();
  const on = useLive(isLive);
  useLiveAnswers();
  useCommands([
    { id: "call.live", label: "Use a real model and real tools", group: "Call", run: () => setOpen(true) },
  ]);
  return (
    <>
      <Button
        className="live-button"
        size="small"
        variant="ghost"
        icon={<Zap />}
        data-on={on || undefined}
        aria-label={`Live mode: ${on ? "on" : "off"}`}
        title="Use a real model and real tools"
        onClick={() => setOpen(true)}
      >
        Live
      </Button>
      {open && <LiveDialog onClose={() => setOpen(false)} />}
    </>
  );
}
