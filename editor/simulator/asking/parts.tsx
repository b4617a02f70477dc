import { ArrowRight } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import type { Choice } from "../../../engine/call/request.ts";

interface HeadingProps {
  icon: ReactNode;
  /** The role that the reviewer is playing. */
  playing: string;
  children: ReactNode;
}

export function AskHeading({ icon, playing, children }: HeadingProps): ReactElement {
  return (
    <header className="ask-heading">
      {icon}
      <h2>{children}</h2>
      <span className="call-tag truncate">You play {playing}</span>
    </header>
  );
}

interface ChoicesProps {
  choices: readonly Choice[];
  onPick: (choice: Choice) => void;
  /** Further options, after the exits. */
  children?: ReactNode;
}

export function Choices({ choices, onPick, children }: ChoicesProps): ReactElement {
  return (
    <div className="ask-options" role="group" aria-label="Exits">
      {choices.map((choice) => (
        <Option key={choice.id} label={choice.label} detail={choice.words} onClick={() => onPick(choice)} />
      ))}
      {children}
    </div>
  );
}

interface OptionProps {
  label: string;
  detail?: string;
  /** Marks the fallback option. */
  plain?: boolean;
  onClick: () => void;
}

export function Option({ label, detail, plain, onClick }: OptionProps): ReactElement {
  return (
    <button
      type="button"
      className="ask-option"
      data-plain={plain || undefined}
      title={detail}
      onClick={onClick}
    >
      <span className="ask-option-label">{label}</span>{" "}
      {detail && detail.trim() !== label && <span className="ask-option-detail truncate">{detail}</span>}
      <ArrowRight size={14} />
    </button>
  );
}
