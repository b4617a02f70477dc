import { AudioLines, PenLine } from "lucide-react";
import { useState, type ReactElement } from "react";
import type { SpeechRequest, WriteRequest } from "../../../engine/call/request.ts";
import type { CallProps } from "../../run/props.ts";
import { answer } from "../../run/store.ts";
import { Button } from "../../ui/Button.tsx";
import { InPageForm } from "../../ui/InPageForm.tsx";
import { Composer } from "./Composer.tsx";
import { AskHeading } from "./parts.tsx";
import { ToolPicker } from "./ToolPicker.tsx";

/** An empty input accepts the placeholder. */
function OwnWords({ placeholder, action }: { placeholder: string; action: string }): ReactElement {
  const [text, setText] = useState("");
  function submit(): void {
    if (text.trim() === "") answer({}, "default");
    else answer({ text: text.trim() });
  }
  return (
    <InPageForm className="composer" onSubmit={submit}>
      <input
        dir="auto"
        autoComplete="off"
        aria-label="The model's words"
        placeholder={placeholder}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <Button type="submit" variant="primary">
        {action}
      </Button>
    </InPageForm>
  );
}

interface SpeechProps extends CallProps {
  request: SpeechRequest;
}

export function AskSpeech({ program, state, request }: SpeechProps): ReactElement {
  const [text, setText] = useState("");
  const phone = state.context.setup.channel === "phone";
  const finish = phone ? "Let it finish" : "Continue";
  return (
    <>
      <AskHeading icon={<AudioLines />} playing="either side">
        The agent is {phone ? "speaking" : "writing"}
      </AskHeading>
      {request.prompt === undefined ? (
        <div className="composer">
          <q className="ask-line" dir="auto">
            {request.text}
          </q>
          <Button variant="primary" onClick={() => answer({}, "default")}>
            {finish}
          </Button>
        </div>
      ) : (
        <OwnWords placeholder={request.text} action={finish} />
      )}
      {request.mayUseTools && (
        <ToolPicker
          program={program}
          state={state}
          label="Or instead it uses"
          onCall={(call) => answer(call)}
        />
      )}
      {phone && (
        <div className="ask-pinned">
          <Composer state={state} text={text} onText={setText} placeholder="Talk over it, or press keys…" />
        </div>
      )}
    </>
  );
}

export function AskWriting({ request }: { request: WriteRequest }): ReactElement {
  return (
    <>
      <AskHeading icon={<PenLine />} playing="the model">
        What does the agent write?
      </AskHeading>
      <p className="muted">{request.prompt}</p>
      <OwnWords placeholder={request.placeholder} action="Continue" />
    </>
  );
}
