import { Hourglass, PhoneOff } from "lucide-react";
import { useEffect, useRef, type ReactElement } from "react";
import type { Request } from "../../../engine/call/request.ts";
import type { CallState } from "../../../engine/call/state.ts";
import { LiveStatus } from "../../live/LiveProgress.tsx";
import type { CallProps } from "../../run/props.ts";
import { give } from "../../run/store.ts";
import { Button } from "../../ui/Button.tsx";

import { AskChoice } from "./AskChoice.tsx";
import { AskListen, AskKeypad } from "./AskListen.tsx";
import { AskOutside } from "./AskOutside.tsx";
import { AskValues } from "./AskValues.tsx";
import { AskSpeech, AskWriting } from "./AskWords.tsx";
import { CallOver } from "./CallOver.tsx";
import "./asking.css";

function Question({ program, state, request }: CallProps & { request: Request }): ReactElement {
  switch (request.type) {
    case "listen":
      return request.keypad ? (
        <AskKeypad state={state} request={request} keypad={request.keypad} />
      ) : (
        <AskListen program={program} state={state} request={request} />
      );
    case "choice":
      return <AskChoice program={program} state={state} request={request} />;
    case "extract":
      return <AskValues state={state} request={request} />;
    case "outside":
      return <AskOutside state={state} request={request} />;
    case "speech":
      return <AskSpeech program={program} state={state} request={request} />;
    case "write":
      return <AskWriting request={request} />;
  }
}

/** Advances the clock to the briefing's deadline. */
function runOutBriefing(state: CallState): void {
  give({ type: "time", at: state.context.leg.deadline });
}

/** Actions that are available whatever the pending request is. */
function AlwaysAvailable({ state }: Pick<CallProps, "state">): ReactElement | null {
  const { leg, held, setup, ending } = state.context;
  if (ending) return null;
  const quiet = { size: "small", variant: "ghost" } as const;
  return (
    <div className="ask-always">
      {leg.deadline !== undefined && (
        <Button {...quiet} icon={<Hourglass />} onClick={() => runOutBriefing(state)}>
          Briefing times out
        </Button>
      )}
      {held && (
        <Button
          {...quiet}
          className="hang-up"
          icon={<PhoneOff />}
          onClick={() => give({ type: "hangup", party: "destination" })}
        >
          <span className="truncate">{leg.partyName} hangs up</span>
        </Button>
      )}
      <Button
        {...quiet}
        className="hang-up"
        icon={<PhoneOff />}
        onClick={() => give({ type: "hangup", party: "caller" })}
      >
        {setup.channel === "chat" ? "Visitor leaves" : "Caller hangs up"}
      </Button>
    </div>
  );
}

/** What the call is waiting for, as buttons. */
export function Asking({ program, state }: CallProps): ReactElement {
  const { request } = state.context;
  const panel = useRef<HTMLElement>(null);
  // A text field swallows shortcuts, so it gets focus only if the reviewer has been typing.
  const types = useRef(false);
  // The control that answered has unmounted, so move focus to the next question.
  useEffect(() => {
    if (!state.context.now || document.activeElement !== document.body) return;
    const first = [...(types.current ? ["[data-words]"] : []), "input, select, textarea, button"].map(
      (query) => panel.current?.querySelector<HTMLElement>(query),
    );
    first.find(Boolean)?.focus({ preventScroll: true });
  }, [state]);
  // A constant React key keeps the dial pad mounted between keypad keys.
  const key = request?.type === "listen" && request.keypad ? "keypad" : `${request?.step}:${request?.id}`;
  return (
    <section
      ref={panel}
      className="asking"
      aria-label="What happens next"
      onInput={() => (types.current = true)}
      data-waiting={request?.type ?? "over"}
    >
      <div className="ask-body" key={key}>
        <LiveStatus program={program} state={state} />
        {request ? (
          <Question program={program} state={state} request={request} />
        ) : (
          <CallOver state={state} />
        )}
      </div>
      {request && <AlwaysAvailable state={state} />}
    </section>
  );
}
