import { AudioLines, Grid3x3, MessageCircle, MicOff, User } from "lucide-react";
import { useMemo, useState, type ReactElement } from "react";
import { counted } from "../../../utils/text.ts";
import type { Program } from "../../../engine/machine/program.ts";
import type { Answer, ListenRequest, Request } from "../../../engine/call/request.ts";
import type { CallContext, CallState } from "../../../engine/call/state.ts";
import { give, rewindTo, shownBranch, useRun, type RunState } from "../../run/store.ts";
import { Button } from "../../ui/Button.tsx";
import { fittingWords } from "../fitting-words.ts";
import { comingChoice } from "../look-ahead.ts";
import { seconds } from "../wording.ts";
import { Composer } from "./Composer.tsx";
import { DialPad } from "./DialPad.tsx";
import { AskHeading, Choices, Option } from "./parts.tsx";
import { ToolPicker } from "./ToolPicker.tsx";

const ANY_REPLY = "Okay.";

interface Props {
  state: CallState;
  request: Request;
}

function personOn({ leg }: CallContext): string {
  return leg.party === "caller" ? `the ${leg.partyName.toLowerCase()}` : leg.partyName;
}

/** The index of the snapshot at which the agent's last line was still playing. */
function lastLine(run: RunState): number | undefined {
  const snapshot = shownBranch(run)?.snapshots[run.at];
  const spoke = snapshot?.asked?.type === "speech" && snapshot.input?.type === "answer";
  return spoke && snapshot.state.context.setup.channel === "phone" ? run.at - 1 : undefined;
}

function OtherMoves({ state, request }: Props): ReactElement {
  const line = useRun(lastLine);
  const { now, setup } = state.context;
  return (
    <div className="ask-row">
      {request.deadline !== undefined && (
        <Button size="small" icon={<MicOff />} onClick={() => give({ type: "time" })}>
          {setup.channel === "chat" ? "No reply" : "Stay silent"} for {seconds(request.deadline - now)}
        </Button>
      )}
      {line !== undefined && (
        <Button size="small" icon={<AudioLines />} onClick={() => rewindTo(line)}>
          Interrupt the last line
        </Button>
      )}
    </div>
  );
}

export function AskListen({ program, state, request }: Props & { program: Program }): ReactElement {
  const [text, setText] = useState("");
  const choice = useMemo(() => comingChoice(program, state), [program, state]);
  const modelChooses = useRun(({ claim }) => choice && claim?.({ ...request, ...choice }));
  const chat = state.context.setup.channel === "chat";
  const who = personOn(state.context);
  const say = (words: string, intent?: Answer): void =>
    give({ type: "say", party: request.party, text: text.trim() || words }, "reviewer", intent);
  return (
    <>
      <AskHeading icon={chat ? <MessageCircle /> : <User />} playing={who}>
        What does {who} {chat ? "write" : "say"}?
      </AskHeading>
      <Choices
        choices={choice?.choices ?? []}
        onPick={({ id, words }) => say(fittingWords(words), { choice: id })}
      >
        <Option
          plain
          label={choice?.choices.length ? "Something else" : "Any reply"}
          detail={modelChooses ? undefined : choice?.none}
          onClick={() => say(ANY_REPLY, {})}
        />
      </Choices>
      {choice?.mayUseTools && !modelChooses && (
        <ToolPicker
          program={program}
          state={state}
          label="Or the agent uses"
          onCall={(call) => say(ANY_REPLY, call)}
        />
      )}
      <div className="ask-pinned">
        <Composer
          state={state}
          text={text}
          onText={setText}
          placeholder={chat ? "Or write a message…" : "Or type their words…"}
        />
        <OtherMoves state={state} request={request} />
      </div>
    </>
  );
}

export function AskKeypad({
  state,
  request,
  keypad,
}: Props & { keypad: NonNullable<ListenRequest["keypad"]> }): ReactElement {
  const { entered, maxDigits, finishKey, examples } = keypad;
  const completeFirst = examples.filter(Boolean).toSorted((a, b) => b.length - a.length);
  const press = (digits: string): void => give({ type: "keys", party: request.party, digits });
  const who = personOn(state.context);
  return (
    <>
      <AskHeading icon={<Grid3x3 />} playing={who}>
        Which keys does {who} press?
      </AskHeading>
      <div className="ask-keypad">
        <DialPad onPress={press} />
        <div className="ask-keypad-side">
          <output aria-label="Keys so far">{entered}</output>
          <p className="muted">
            Up to {counted(maxDigits, "digit")}
            {/^[#*]$/.test(finishKey) && `, then ${finishKey}`}.
          </p>
          <div className="ask-row">
            {entered === "" && <span className="ask-label">Try</span>}
            {entered === "" &&
              completeFirst.map((digits) => (
                <Button
                  key={digits}
                  size="small"
                  aria-label={`Press ${digits}`}
                  onClick={() => press(digits)}
                >
                  {digits}
                </Button>
              ))}
          </div>
          <OtherMoves state={state} request={request} />
        </div>
      </div>
    </>
  );
}
