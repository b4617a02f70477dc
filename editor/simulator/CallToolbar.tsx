import {
  ChevronDown,
  Download,
  Ellipsis,
  FolderOpen,
  MessageCircle,
  PhoneIncoming,
  PhoneOutgoing,
  Play,
  RotateCcw,
} from "lucide-react";
import { useRef, useState, type ReactElement } from "react";
import { findStep } from "../../engine/document/lookup.ts";
import { stepName } from "../../engine/kinds/catalog.ts";
import { timeIn } from "../../engine/kinds/behaviour/facts.ts";
import type { Program } from "../../engine/machine/program.ts";
import type { CallSetup } from "../../engine/call/state.ts";
import { runCommand, useCommands } from "../commands/registry.ts";
import { LiveControls } from "../live/LiveControls.tsx";
import { SaveAsTest } from "../review/SaveAsTest.tsx";
import { playAgain } from "../run/store.ts";
import { useView } from "../state/view.ts";
import { Button } from "../ui/Button.tsx";
import { FileInput } from "../ui/FileInput.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { Menu } from "../ui/Menu.tsx";
import { Popover } from "../ui/Popover.tsx";
import { downloadRecording, openRecording } from "./recording-file.ts";
import { SetupForm } from "./SetupForm.tsx";

interface Props {
  program: Program;
  setup: CallSetup;
}

function describeSetup({ program: { ctx }, setup }: Props): string {
  const first = findStep(ctx.project, setup.pointedAt ?? setup.startAt ?? "");
  return [
    setup.mode === "preview" && "Quick preview",
    first && `${setup.pointedAt ? "Straight to" : "From"} ${stepName(ctx.catalog, first)}`,
    setup.channel === "chat" ? "Chat" : setup.direction === "inbound" ? "Inbound" : "Outbound",
    timeIn(Date.parse(setup.startedAt), ctx.project.settings.timezone).toFormat("ccc h:mm a"),
  ]
    .filter(Boolean)
    .join(" · ");
}

function Setup(props: Props): ReactElement {
  const [open, setOpen] = useState(false);
  const { channel, direction } = props.setup;
  const Icon = channel === "chat" ? MessageCircle : direction === "inbound" ? PhoneIncoming : PhoneOutgoing;
  useCommands([{ id: "call.setup", label: "Set up the call", group: "Call", run: () => setOpen(true) }]);
  const trigger = (
    <Button
      size="small"
      className="call-setup-button"
      icon={<Icon />}
      title="Channel, time, caller and where to start"
    >
      <span className="visually-hidden">Call set-up: </span>
      <span className="truncate">{describeSetup(props)}</span>
      <ChevronDown size={14} />
    </Button>
  );
  return (
    <Popover
      label="Call set-up"
      className="call-setup-popover"
      align="start"
      trigger={trigger}
      open={open}
      onOpenChange={setOpen}
    >
      <SetupForm program={props.program} onDone={() => setOpen(false)} />
    </Popover>
  );
}

export function CallToolbar(props: Props): ReactElement {
  const picker = useRef<HTMLInputElement>(null);
  const oneSelected = useView((view) => view.selectedSteps.size === 1);
  useCommands([
    { id: "call.download", label: "Download the recording", group: "Call", run: downloadRecording },
    { id: "call.open", label: "Open a recording", group: "Call", run: () => picker.current?.click() },
  ]);
  const items = [
    {
      label: "Play from the selected step",
      icon: <Play />,
      disabled: !oneSelected,
      onSelect: () => runCommand("call.play-from-step"),
    },
    { label: "Download the recording", icon: <Download />, onSelect: downloadRecording },
    { label: "Open a recording", icon: <FolderOpen />, onSelect: () => runCommand("call.open") },
  ];
  return (
    <div className="call-toolbar">
      <Setup {...props} />
      <IconButton label="Start again" icon={<RotateCcw />} onClick={playAgain} />
      <div className="call-toolbar-actions">
        <LiveControls />
        <SaveAsTest />
        <Menu
          align="end"
          items={items}
          trigger={<IconButton label="More for this call" icon={<Ellipsis />} />}
        />
      </div>
      <FileInput ref={picker} label="Recording to open" onPick={([file]) => openRecording(file)} />
    </div>
  );
}
