import { Headset, MessageCircle, Pause } from "lucide-react";
import { useEffect, useLayoutEffect, useRef, useState, type ReactElement } from "react";
import type { CallState } from "../../../engine/call/state.ts";
import { StreamedLine } from "../../live/LiveProgress.tsx";
import type { BranchProps } from "../../run/props.ts";
import { Button } from "../../ui/Button.tsx";
import { HeldCaller } from "../asking/HeldCaller.tsx";
import type { Snapshot } from "../../run/snapshots.ts";
import { seconds } from "../wording.ts";
import { lastRows, stretchesOf, type Row, type Stretch } from "./rows.ts";
import { RowView } from "./RowView.tsx";
import "./transcript.css";

const WINDOW = 120;

function Rows({ rows }: { rows: readonly Row[] }): ReactElement {
  return (
    <ol className="call-rows">
      {rows.map((row) => (
        <RowView key={row.key} row={row} />
      ))}
    </ol>
  );
}

function Lanes({ stretch, state }: { stretch: Stretch; state: CallState }): ReactElement {
  const { leg, now, ending } = state.context;
  const running = leg.id === stretch.leg;
  const times = stretch.rows.map(({ entry }) => entry.at);
  const held = (running ? now : (times.at(-1) ?? 0)) - (times[0] ?? now);
  return (
    <div className="lanes" data-running={running || undefined}>
      <div className="lane-hold" role="group" aria-label="Caller on hold">
        <div className="lane-hold-status">
          <Pause size={14} />
          <strong>Caller on hold</strong>
          <span>{seconds(held)}</span>
          <small>Hears none of this</small>
          {running && !ending && <HeldCaller state={state} />}
        </div>
        {stretch.onHold.length > 0 && <Rows rows={stretch.onHold} />}
      </div>
      <div className="lane-briefing" role="group" aria-label={`Briefing ${stretch.name}`}>
        <div className="lane-title">
          <Headset size={14} />
          <strong className="truncate">Briefing {stretch.name}</strong>
          {running && leg.deadline !== undefined && (
            <span role="timer">{seconds(leg.deadline - now)} left</span>
          )}
        </div>
        <Rows rows={stretch.rows} />
      </div>
    </div>
  );
}

function toEnd(scroller: HTMLElement | null): void {
  scroller?.scrollTo({ top: scroller.scrollHeight });
}

export function Transcript({ branch: { snapshots, program }, at }: BranchProps): ReactElement {
  // Expanded history resets when the call advances, so that a long call stays cheap to render.
  const [widened, setWidened] = useState({ at, limit: WINDOW });
  const { rows, more } = lastRows(snapshots, at, widened.at === at ? widened.limit : WINDOW);
  const { state } = snapshots[at] as Snapshot;
  const { context } = state;
  const scroller = useRef<HTMLDivElement>(null);
  const place = `${at}:${context.now}:${context.setup.startedAt}`;
  useLayoutEffect(() => toEnd(place ? scroller.current : null), [place]);
  // The question panel below resizes, which would otherwise hide the last lines.
  useEffect(() => {
    const observer = new ResizeObserver(() => toEnd(scroller.current));
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);
  return (
    <>
      {context.setup.channel === "chat" && (
        <div className="chat-title">
          <MessageCircle />
          <strong className="truncate">
            {program.plan.agent(context.leg.agent ?? "")?.name ?? program.ctx.project.name}
          </strong>
          <span>Website chat</span>
        </div>
      )}
      <div ref={scroller} className="transcript fill-column" role="log" aria-label="Transcript">
        {more && (
          <Button size="small" onClick={() => setWidened({ at, limit: rows.length + WINDOW })}>
            Show earlier entries
          </Button>
        )}
        {stretchesOf(rows).map((stretch, index, all) =>
          stretch.leg === 0 ? (
            <Rows key={`after ${all[index - 1]?.leg}`} rows={stretch.rows} />
          ) : (
            <Lanes key={stretch.leg} stretch={stretch} state={state} />
          ),
        )}
        <StreamedLine program={program} state={state} />
      </div>
    </>
  );
}
