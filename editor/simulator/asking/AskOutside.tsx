import { Globe, TimerOff } from "lucide-react";
import { useState, type ReactElement } from "react";
import type { Json } from "../../../utils/json.ts";
import { readJson } from "../../../engine/document/read-json.ts";
import type { Answer, OutsideRequest, Request } from "../../../engine/call/request.ts";
import type { CallState } from "../../../engine/call/state.ts";
import { succeed } from "../../../utils/result.ts";
import { answer, give } from "../../run/store.ts";
import { Button } from "../../ui/Button.tsx";
import { Collapsible } from "../../ui/Collapsible.tsx";
import { Select } from "../../ui/Select.tsx";
import { seconds } from "../wording.ts";
import { ExtractionFields } from "./AnswerField.tsx";
import { AskHeading } from "./parts.tsx";
import { valuesFrom, type Typed } from "./typed-values.ts";

interface SampleProps {
  outcomes: OutsideRequest["outcomes"];
  onAnswer: (answer: Answer) => void;
}

/** Text is edited as text, and anything else as JSON. */
function SampleEditor({ outcomes, onAnswer }: SampleProps): ReactElement {
  const [outcome, setOutcome] = useState(outcomes[0]?.id ?? "");
  const [edits, setEdits] = useState<Typed>(new Map());
  const { data } = outcomes.find(({ id }) => id === outcome) ?? {};
  const options = outcomes.map(({ id, label }) => ({ value: id, label }));
  const text = edits.get(outcome) ?? (typeof data === "string" ? data : JSON.stringify(data, null, 2));
  const read = typeof data === "string" ? succeed(text) : readJson(text);
  return (
    <>
      {outcomes.length > 1 && (
        <Select aria-label="Outcome" value={outcome} options={options} onChange={setOutcome} />
      )}
      <textarea
        className="ask-json"
        aria-label="Sample data"
        rows={6}
        spellCheck={false}
        aria-invalid={!read.ok}
        value={text}
        onChange={({ target }) => setEdits(new Map(edits).set(outcome, target.value))}
      />
      {!read.ok && <p className="ask-fault">{read.message}</p>}
      <div className="ask-row">
        <Button
          variant="primary"
          disabled={!read.ok}
          onClick={() => read.ok && onAnswer({ outcome, data: read.value as Json })}
        >
          Answer with this
        </Button>
      </div>
    </>
  );
}

interface AskOutsideProps {
  state: CallState;
  request: Request & OutsideRequest;
}

export function AskOutside({ state, request }: AskOutsideProps): ReactElement {
  const { question, outcomes, wanted = [], payload, deadline } = request;
  const [typed, setTyped] = useState<Typed>(new Map());
  const withData = outcomes.filter(({ data }) => data !== undefined);
  const respond = (given: Answer): void => {
    const values = valuesFrom(wanted, typed);
    answer(Object.keys(values).length > 0 ? { ...given, values } : given);
  };
  return (
    <>
      <AskHeading icon={<Globe />} playing="the other end">
        {question}
      </AskHeading>
      <ExtractionFields
        wanted={wanted}
        placeholder={() => "From the sample, if any"}
        typed={typed}
        onChange={setTyped}
      />
      <div className="ask-row" role="group" aria-label="Outcomes">
        {outcomes.map(({ id, label }, index) => (
          <Button
            key={id}
            variant={index === 0 ? "primary" : "secondary"}
            onClick={() => respond({ outcome: id })}
          >
            <span className="truncate">{label}</span>
          </Button>
        ))}
        {deadline !== undefined && (
          <Button icon={<TimerOff />} onClick={() => give({ type: "time" })}>
            Let it time out ({seconds(deadline - state.context.now)})
          </Button>
        )}
      </div>
      <div>
        {withData.length > 0 && (
          <Collapsible title="Edit the sample data">
            <SampleEditor outcomes={withData} onAnswer={respond} />
          </Collapsible>
        )}
        <Collapsible title="What would be sent" hint="Nothing leaves this page">
          <pre className="call-code">{JSON.stringify(payload, null, 2)}</pre>
        </Collapsible>
      </div>
    </>
  );
}
