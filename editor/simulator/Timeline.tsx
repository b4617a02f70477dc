import { ChevronDown, ChevronLeft, ChevronRight, GitBranch } from "lucide-react";
import type { CSSProperties, ReactElement } from "react";
import { findStep } from "../../engine/document/lookup.ts";
import { stepName } from "../../engine/kinds/catalog.ts";
import { callClock } from "../../engine/call/describe.ts";
import { END_REASONS } from "../../engine/call/trace.ts";
import { useCommands, inGroup } from "../commands/registry.ts";
import type { BranchProps } from "../run/props.ts";
import { goToTurn, showBranch, stepBack, stepForward, useRun, type Branch } from "../run/store.ts";
import { Button } from "../ui/Button.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { Menu } from "../ui/Menu.tsx";
import { lastOf, type Snapshot } from "../run/snapshots.ts";

const BACK = "Mod+[";
const FORWARD = "Mod+]";

function describeBranch({ program: { ctx }, snapshots, partedAt }: Branch, index: number): string {
  const { ending, leg } = lastOf(snapshots).state.context;
  const step = findStep(ctx.project, leg.step ?? "");
  const place = ending ? END_REASONS[ending.reason] : step && `At ${stepName(ctx.catalog, step)}`;
  return `${index + 1}. ${place} (${partedAt === undefined ? "new call" : `from turn ${partedAt}`})`;
}

function Branches(): ReactElement | null {
  const branches = useRun((run) => run.branches);
  const shown = useRun((run) => run.shown);
  if (branches.length < 2) return null;
  const items = branches.map((branch, index) => ({
    label: describeBranch(branch, index),
    checked: index === shown,
    onSelect: () => showBranch(index),
  }));
  const trigger = (
    <Button size="small" icon={<GitBranch />}>
      Branch {shown + 1} of {branches.length}
      <ChevronDown />
    </Button>
  );
  return <Menu align="end" trigger={trigger} items={items} />;
}

export function Timeline({ branch: { snapshots }, at }: BranchProps): ReactElement {
  const { turn, state } = snapshots[at] as Snapshot;
  const turns = lastOf(snapshots).turn;
  useCommands(
    inGroup("Call", [
      { id: "call.back", label: "Step back", shortcuts: [BACK], whileTyping: true, run: stepBack },
      {
        id: "call.forward",
        label: "Step forward",
        shortcuts: [FORWARD],
        whileTyping: true,
        run: stepForward,
      },
    ]),
  );
  return (
    <div className="timeline" role="group" aria-label="Timeline">
      <IconButton
        size="small"
        label="Step back"
        shortcut={BACK}
        icon={<ChevronLeft />}
        disabled={turn === 0}
        onClick={stepBack}
      />
      <IconButton
        size="small"
        label="Step forward"
        shortcut={FORWARD}
        icon={<ChevronRight />}
        disabled={at === snapshots.length - 1}
        onClick={stepForward}
      />
      <input
        type="range"
        aria-label="Turn"
        style={{ "--played": `${(turn / (turns || 1)) * 100}%` } as CSSProperties}
        min={0}
        max={turns}
        value={turn}
        disabled={turns === 0}
        onChange={({ target }) => goToTurn(target.valueAsNumber)}
      />
      <span className="timeline-place">
        Turn {turn} of {turns} · {callClock(state.context.now)}
      </span>
      <Branches />
    </div>
  );
}
