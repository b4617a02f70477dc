import { Grid3x3, SendHorizontal } from "lucide-react";
import { useState, type ReactElement } from "react";
import type { Party } from "../../../engine/call/request.ts";
import type { CallState } from "../../../engine/call/state.ts";
import { give } from "../../run/store.ts";
import { Button } from "../../ui/Button.tsx";
import { IconButton } from "../../ui/IconButton.tsx";
import { InPageForm } from "../../ui/InPageForm.tsx";
import { Popover } from "../../ui/Popover.tsx";
import { DialPad } from "./DialPad.tsx";

interface Props {
  state: CallState;
  /** Defaults to the party on the active leg. */
  party?: Party;
  text: string;
  onText: (text: string) => void;
  placeholder: string;
}

function PressKeys({ party }: { party: Party }): ReactElement {
  const [digits, setDigits] = useState("");
  return (
    <InPageForm className="press-keys" onSubmit={() => give({ type: "keys", party, digits })}>
      <input
        aria-label="Keys"
        inputMode="tel"
        autoComplete="off"
        value={digits}
        onChange={({ target }) => setDigits(target.value.replace(/[^\d*#]/g, ""))}
      />
      <DialPad onPress={(key) => setDigits(digits + key)} />
      <Button type="submit" variant="primary" disabled={digits === ""}>
        Press these keys
      </Button>
    </InPageForm>
  );
}

/** Input for what a party says, types or presses on the keypad. */
export function Composer({
  state,
  party = state.context.leg.party,
  text,
  onText,
  placeholder,
}: Props): ReactElement {
  const { setup } = state.context;
  const phone = setup.channel === "phone";
  function say(): void {
    if (text.trim() === "") return;
    give({ type: "say", party, text: text.trim() });
    onText("");
  }
  return (
    <InPageForm className="composer" onSubmit={say}>
      <input
        data-words
        dir="auto"
        autoComplete="off"
        aria-label={phone ? "Words to say" : "Message"}
        placeholder={placeholder}
        value={text}
        onChange={({ target }) => onText(target.value)}
      />
      {phone && (
        <Popover
          label="Press keys"
          side="top"
          align="end"
          trigger={<IconButton label="Press keys" icon={<Grid3x3 />} />}
        >
          <PressKeys party={party} />
        </Popover>
      )}
      <IconButton
        type="submit"
        variant="primary"
        label={phone ? "Say it" : "Send"}
        icon={<SendHorizontal />}
        disabled={text.trim() === ""}
      />
    </InPageForm>
  );
}
