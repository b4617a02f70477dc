import { Sparkles } from "lucide-react";
import { useState, type ReactElement } from "react";
import { own } from "../../../utils/json.ts";
import type { ExtractRequest } from "../../../engine/call/request.ts";
import type { CallState } from "../../../engine/call/state.ts";
import { answer } from "../../run/store.ts";
import { Button } from "../../ui/Button.tsx";
import { InPageForm } from "../../ui/InPageForm.tsx";
import { showValue } from "../wording.ts";
import { ExtractionFields } from "./AnswerField.tsx";
import { AskHeading } from "./parts.tsx";
import { valuesFrom, type Typed } from "./typed-values.ts";

interface AskValuesProps {
  state: CallState;
  request: ExtractRequest;
}

export function AskValues({ state, request: { wanted, expression } }: AskValuesProps): ReactElement {
  const [typed, setTyped] = useState<Typed>(new Map());
  const question = expression === undefined ? undefined : wanted[0];
  const placeholder = (name: string): string => {
    const value = question ? null : (own(state.context.leg.variables, name) ?? null);
    return value === null ? "Not found" : `Stays ${showValue(value)}`;
  };
  return (
    <InPageForm className="ask-form" onSubmit={() => answer({ values: valuesFrom(wanted, typed) })}>
      <AskHeading icon={<Sparkles />} playing="the model">
        {question ? question.description : "What does the agent find in the conversation?"}
      </AskHeading>
      {question && <code className="ask-formula">{expression}</code>}
      {question?.type === "boolean" ? (
        <div className="ask-row">
          <Button onClick={() => answer({ values: { answer: true } })}>Yes</Button>
          <Button onClick={() => answer({ values: { answer: false } })}>No</Button>
          <Button variant="ghost" onClick={() => answer({})}>
            It cannot tell
          </Button>
        </div>
      ) : (
        <>
          <ExtractionFields
            wanted={question ? [{ ...question, description: "" }] : wanted}
            placeholder={placeholder}
            typed={typed}
            onChange={setTyped}
          />
          <div className="ask-row ask-pinned">
            <Button type="submit" variant="primary">
              Continue
            </Button>
            <span className="ask-label">Leave empty what it would not find.</span>
          </div>
        </>
      )}
    </InPageForm>
  );
}
