import { Play } from "lucide-react";
import type { ReactElement } from "react";
import type { CallSide, ChangedCall } from "../../engine/review/compare/changed-calls.ts";
import type { TranscriptLine } from "../../engine/review/transcript.ts";
import { playRecording } from "../run/store.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Collapsible } from "../ui/Collapsible.tsx";

/** How many shared lines are shown above the point where the versions diverge. */
const LEAD_IN = 3;

function Lines({ lines, label }: { lines: readonly TranscriptLine[]; label?: string }): ReactElement {
  return (
    <ol className="review-call" aria-label={label}>
      {lines.map(({ type, speaker, text }, index) => (
        <li key={index} data-type={type}>
          {speaker && <small>{speaker}</small>}
          {text}
        </li>
      ))}
    </ol>
  );
}

function Side({ title, tone, side }: { title: string; tone: string; side: CallSide }): ReactElement {
  const rest = side.lines.slice(side.from);
  return (
    <div className="call-side" data-tone={tone}>
      <h3>{title}</h3>
      <Lines label={title} lines={rest} />
      {side.lines.at(-1)?.type !== "ended" && (
        <p className="muted">It stops here, waiting for a reply that this call never gave.</p>
      )}
    </div>
  );
}

export function SideBySide({ call, onClose }: { call: ChangedCall; onClose: () => void }): ReactElement {
  const { before, after } = call;
  const collapsed = Math.max(0, after.from - LEAD_IN);
  const footer = (
    <Button icon={<Play />} onClick={() => playRecording(after.run)}>
      Play it as it goes now
    </Button>
  );
  return (
    <Dialog onClose={onClose} size="large" title={call.name} description={call.message} footer={footer}>
      {collapsed > 0 && (
        <Collapsible title="Earlier in the call" hint="The same in both">
          <Lines lines={after.lines.slice(0, collapsed)} />
        </Collapsible>
      )}
      <Lines lines={after.lines.slice(collapsed, after.from)} />
      <div className="call-sides" tabIndex={0} role="group" aria-label="Where the versions part">
        <Side title="Before" tone="removed" side={before} />
        <Side title="Now" tone="added" side={after} />
      </div>
    </Dialog>
  );
}
