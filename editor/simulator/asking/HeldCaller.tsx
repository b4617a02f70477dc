import { MessageCircle } from "lucide-react";
import { useState, type ReactElement } from "react";
import { Button } from "../../ui/Button.tsx";
import { Popover } from "../../ui/Popover.tsx";
import { Composer } from "./Composer.tsx";
import type { CallState } from "../../../engine/call/state.ts";

/** Lets the reviewer see that what a caller says or presses on hold never reaches the briefing. */
export function HeldCaller({ state }: { state: CallState }): ReactElement {
  const [text, setText] = useState("");
  return (
    <Popover
      label="The caller on hold"
      side="left"
      align="start"
      trigger={
        <Button size="small" aria-label="Speak as the caller on hold" icon={<MessageCircle />}>
          Speak
        </Button>
      }
    >
      <Composer
        state={state}
        party="caller"
        text={text}
        onText={setText}
        placeholder="Hello? Anyone there?"
      />
    </Popover>
  );
}
