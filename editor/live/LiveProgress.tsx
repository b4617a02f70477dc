import { useEffect, useRef, useState, type ReactElement } from "react";
import type { CallState } from "../../engine/call/state.ts";
import { asText } from "../../utils/json-text.ts";
import { heldBack } from "../../runtime/held-back.ts";
import type { CallProps } from "../run/props.ts";
import { useRun } from "../run/store.ts";
import { Button } from "../ui/Button.tsx";
import { afterCall, askLive, useProgress } from "./live-call.ts";
import { useLive } from "./settings.ts";

/**
 * The line that the model is streaming. It is hidden from screen readers, as the transcript announces it when
 * complete.
 */
export function StreamedLine({ program, state }: CallProps): ReactElement | null {
  const text = useProgress((progress) => (progress.state === state ? progress.text : undefined));
  const line = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (text) line.current?.scrollIntoView({ block: "nearest" });
  }, [text]);
  if (!text) return null;
  return (
    <div ref={line} className="speech streamed-line" data-side="agent" aria-hidden>
      <div className="speech-meta">
        <strong className="truncate">{program.plan.agent(state.context.leg.agent ?? "")?.name}</strong>
        <span className="call-tag" data-by="model">
          Real model
        </span>
      </div>
      <p className="bubble" dir="auto">
        {text.trimStart()}
      </p>
    </div>
  );
}

function AfterCall({ program, state }: CallProps): ReactElement | null {
  const [shown, setShown] = useState<{ state: CallState; results: Awaited<ReturnType<typeof afterCall>> }>();
  useEffect(
    () => void afterCall(program, state).then((results) => setShown({ state, results })),
    [program, state],
  );
  if (shown?.state !== state) return null;
  const { results } = shown;
  if (!results.ok) return <p className="ask-fault">{results.message}</p>;
  if (results.value.length === 0) return null;
  return (
    <section className="ask-card" aria-label="After the call">
      <h3 className="section-title">After the call</h3>
      {results.value.map(({ name, answer }) => (
        <p key={name} className="call-prose" dir="auto">
          <strong>{name}:</strong> {answer.error ?? asText(answer.data)}
        </p>
      ))}
    </section>
  );
}

const WAITING_FOR = {
  listen: "The model is playing the caller…",
  outside: "The real tool is running…",
} as Record<string, string>;

/** Shows who is answering the current request live, or why nobody is. */
export function LiveStatus({ program, state }: CallProps): ReactElement | null {
  const { request, setup } = state.context;
  const connectors = useLive((settings) => settings.connectors);
  const claimed = useRun(({ claim }) => request !== null && claim?.(request));
  const busy = useProgress((progress) => progress.state === state && progress.busy);
  const fault = useProgress((progress) => (progress.state === state ? progress.fault : undefined));
  if (!request) return connectors.length > 0 ? <AfterCall program={program} state={state} /> : null;
  const held =
    request.type === "outside" &&
    connectors.includes(request.service) &&
    heldBack(program.ctx, setup, request);
  if (!claimed && !held) return null;
  const words = busy
    ? `${WAITING_FOR[request.type] ?? "The model is answering…"} You can still answer first.`
    : "This was answered live.";
  return (
    <div className="live-status" data-tone={held || fault ? "warning" : undefined}>
      <p role={fault ? "alert" : undefined}>{held || fault || words}</p>
      {claimed && !busy && (
        <Button size="small" onClick={() => void askLive(program, state)}>
          Ask again
        </Button>
      )}
    </div>
  );
}
