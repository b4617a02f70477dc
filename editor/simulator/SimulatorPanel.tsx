import { TriangleAlert } from "lucide-react";
import { useEffect, useLayoutEffect, useState, type ReactElement } from "react";
import { useBehaviour } from "../state/document.ts";
import { followFlow, playAgain, shownBranch, shownSnapshot, useRun } from "../run/store.ts";
import { setPaint, useView } from "../state/view.ts";
import { Button } from "../ui/Button.tsx";
import { Tabs } from "../ui/Tabs.tsx";
import { Asking } from "./asking/Asking.tsx";
import { CallToolbar } from "./CallToolbar.tsx";
import { paintOf } from "./path.ts";
import { Timeline } from "./Timeline.tsx";
import { Transcript } from "./transcript/Transcript.tsx";
import { ModelSight } from "./views/ModelSight.tsx";
import { StateView } from "./views/StateView.tsx";
import { VariablesView } from "./views/VariablesView.tsx";
import "./simulator.css";

const VIEWS = [
  { value: "transcript", label: "Transcript" },
  { value: "variables", label: "Variables" },
  { value: "model", label: "What the model sees" },
  { value: "state", label: "State" },
] as const;

export function SimulatorPanel(): ReactElement | null {
  const ctx = useBehaviour();
  const run = useRun();
  const [view, setView] = useState<(typeof VIEWS)[number]["value"]>("transcript");
  const branch = shownBranch(run);
  const snapshot = shownSnapshot(run);
  const stale = branch?.program.ctx !== ctx;
  useLayoutEffect(() => {
    if (stale) followFlow();
  }, [stale]);
  useEffect(() => {
    if (branch && useView.getState().mode === "simulate")
      setPaint(paintOf(branch.snapshots.slice(0, run.at + 1)));
  }, [branch, run.at]);
  if (!branch || !snapshot) return null;

  const { program } = branch;
  const { state } = snapshot;
  const { setup } = state.context;
  return (
    <div className="simulator fill-column" data-channel={setup.channel}>
      <CallToolbar program={program} setup={setup} />
      {run.notice && (
        <div className="call-notice" role="status">
          <TriangleAlert />
          <p>{run.notice}</p>
          <Button size="small" onClick={playAgain}>
            Start a new call
          </Button>
        </div>
      )}
      <Tabs label="Views of the call" value={view} tabs={VIEWS} onChange={setView}>
        {view === "transcript" && <Transcript branch={branch} at={run.at} />}
        {view === "variables" && <VariablesView branch={branch} at={run.at} />}
        {view === "model" && <ModelSight program={program} state={state} />}
        {view === "state" && <StateView program={program} state={state} />}
      </Tabs>
      <Timeline branch={branch} at={run.at} />
      <Asking program={program} state={state} />
    </div>
  );
}
