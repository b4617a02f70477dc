import { Sparkles } from "lucide-react";
import type { ReactElement } from "react";
import type { ChoiceRequest } from "../../../engine/call/request.ts";
import type { CallProps } from "../../run/props.ts";
import { answer } from "../../run/store.ts";
import { AskHeading, Choices, Option } from "./parts.tsx";
import { ToolPicker } from "./ToolPicker.tsx";

interface Props extends CallProps {
  request: ChoiceRequest;
}

export function AskChoice({ program, state, request }: Props): ReactElement {
  const { choices, none, mayUseTools } = request;
  return (
    <>
      <AskHeading icon={<Sparkles />} playing="the model">
        What does the agent decide?
      </AskHeading>
      <Choices choices={choices} onPick={({ id }) => answer({ choice: id })}>
        <Option
          plain
          label={none}
          detail={choices.length > 0 ? "None of these applies" : undefined}
          onClick={() => answer({})}
        />
      </Choices>
      {mayUseTools && (
        <ToolPicker program={program} state={state} label="Or it uses" onCall={(call) => answer(call)} />
      )}
    </>
  );
}
