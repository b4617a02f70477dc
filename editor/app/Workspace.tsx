import { useEffect, type ReactElement } from "react";
import { Canvas } from "../canvas/Canvas.tsx";
import { Palette } from "../palette/Palette.tsx";
import { ProblemsPanel } from "../problems/ProblemsPanel.tsx";
import { useDocument } from "../state/document.ts";
import { setLeftTab, useView } from "../state/view.ts";
import { PanelBoundary } from "../ui/PanelBoundary.tsx";
import { Tabs } from "../ui/Tabs.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { useOverlays } from "../state/overlays.ts";

const Variables = onDemand(async () => (await import("../variables/VariablesPanel.tsx")).VariablesPanel);
const Destinations = onDemand(
  async () => (await import("../destinations/DestinationsPanel.tsx")).DestinationsPanel,
);
const Library = onDemand(async () => (await import("../library/LibraryPanel.tsx")).LibraryPanel);
const Inspector = onDemand(async () => (await import("../inspector/Inspector.tsx")).Inspector);
const Simulator = onDemand(async () => (await import("../simulator/SimulatorPanel.tsx")).SimulatorPanel);
const Review = onDemand(async () => (await import("../review/ReviewPanel.tsx")).ReviewPanel);

const LEFT_PANELS = {
  steps: Palette,
  variables: Variables,
  destinations: Destinations,
  library: Library,
};
const LEFT_TABS = [
  { value: "steps", label: "Steps" },
  { value: "variables", label: "Variables" },
  { value: "destinations", label: "Destinations" },
  { value: "library", label: "Library" },
] as const;
const RIGHT_PANELS = {
  design: { Panel: Inspector, label: "Details", name: "This form" },
  simulate: { Panel: Simulator, label: "Call", name: "The call" },
  review: { Panel: Review, label: "Review", name: "The review" },
};

function LeftPanel(): ReactElement {
  const tab = useView((view) => view.leftTab);
  const Panel = LEFT_PANELS[tab];
  return (
    <aside className="left-panel" aria-label="Building blocks">
      <Tabs label="Building blocks" value={tab} tabs={LEFT_TABS} onChange={setLeftTab}>
        <PanelBoundary name="This list">
          <Panel />
        </PanelBoundary>
      </Tabs>
    </aside>
  );
}

function RightPanel(): ReactElement {
  const mode = useView((view) => view.mode);
  const selection = useView((view) => view.subject ?? view.selectedSteps);
  const { Panel, label, name } = RIGHT_PANELS[mode];
  return (
    <aside className="right-panel" data-mode={mode} aria-label={label}>
      <PanelBoundary key={mode} name={name} resetKey={selection}>
        <Panel />
      </PanelBoundary>
    </aside>
  );
}

/** Keyed by `opened`, so every panel remounts when another project opens. */
export function Workspace(): ReactElement {
  const designing = useView((view) => view.mode === "design");
  const problemsShown = useOverlays((overlays) => overlays.problemsShown);
  const opened = useDocument((state) => state.opened);
  // The simulator needs the space. The user can reopen the list.
  useEffect(() => {
    if (!designing) useOverlays.setState({ problemsShown: false });
  }, [designing]);
  return (
    <div className="workspace" key={opened}>
      {designing && <LeftPanel />}
      <main className="canvas-column">
        <div className="canvas-area">
          <PanelBoundary name="The canvas">
            <Canvas />
          </PanelBoundary>
        </div>
        {problemsShown && (
          <PanelBoundary name="The list of problems">
            <ProblemsPanel />
          </PanelBoundary>
        )}
      </main>
      <RightPanel />
    </div>
  );
}
