import { Search } from "lucide-react";
import { useState, type KeyboardEvent, type ReactElement } from "react";
import { createPortal } from "react-dom";
import { findFlow, mainFlow } from "../../engine/document/lookup.ts";
import { startOf } from "../../engine/kinds/traits.ts";
import { groupBy } from "../../utils/group-by.ts";
import { addChoice, defaultPlacing } from "../canvas/actions/add.ts";
import { focusCanvas } from "../canvas/focus.ts";
import { track } from "../canvas/gestures/track.ts";
import { currentDiagram, useCanEdit } from "../canvas/state.ts";
import { currentContext, useDocument } from "../state/document.ts";
import { useView } from "../state/view.ts";
import { KindIcon } from "../ui/KindIcon.tsx";
import { choicesFor, search, type StepChoice } from "../canvas/step-choices.ts";
import { dragOut, useCarried } from "./drag-out.ts";
import "./palette.css";

function Carried(): ReactElement | null {
  const carried = useCarried((state) => state.carried);
  if (!carried) return null;
  return createPortal(
    <div className="carried-step" style={{ translate: `${carried.x}px ${carried.y}px` }}>
      <KindIcon kind={carried.choice.kind} size={28} />
      {carried.choice.label}
    </div>,
    document.body,
  );
}

interface EntryProps {
  choice: StepChoice;
  disabled: boolean;
  onPoint: (choice: StepChoice) => void;
}

function Entry({ choice, disabled, onPoint }: EntryProps): ReactElement {
  const add = (): string | undefined => addChoice(choice, defaultPlacing());
  return (
    <button
      type="button"
      className="step-choice"
      aria-description={choice.description}
      onPointerEnter={() => onPoint(choice)}
      onFocus={() => onPoint(choice)}
      disabled={disabled}
      onPointerDown={(event) =>
        event.button === 0 &&
        !disabled &&
        track(event.nativeEvent, { ...dragOut(choice), click: () => focusCanvas(add()) })
      }
      // Handles keyboard activation only, and keeps focus here for adding another. Pointer clicks are gestures.
      onClick={(event) => event.detail === 0 && add()}
    >
      <KindIcon kind={choice.kind} size={24} />
      <span className="truncate">{choice.label}</span>
    </button>
  );
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (by === undefined) return;
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("input, .step-choice")];
  stops[stops.indexOf(event.target as HTMLElement) + by]?.focus();
  event.preventDefault();
}

export function Palette(): ReactElement {
  const flowId = useView((view) => view.flowId);
  // The list changes only with the flow and its start, so no other edit re-renders it.
  useDocument(({ ctx, project }) => Boolean(startOf(ctx, findFlow(project, flowId) ?? mainFlow(project))));
  const editable = useCanEdit();
  const [query, setQuery] = useState("");
  const [pointed, setPointed] = useState<StepChoice>();
  const choices = choicesFor(currentContext(), currentDiagram().flow);
  const found = query.trim() === "" ? undefined : search(choices, query);
  const groups = [...groupBy(found ?? choices, ({ kind }) => (found ? "Matching steps" : kind.group))];

  const addFirst = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || !found?.[0]) return;
    addChoice(found[0], defaultPlacing());
    setQuery("");
  };

  return (
    <div className="palette fill-column" onKeyDown={moveFocus}>
      <div className="palette-search">
        <Search />
        <input
          type="search"
          aria-label="Search for a step to add"
          placeholder="Search steps"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
          onKeyDown={addFirst}
        />
      </div>
      <div className="palette-list" onPointerLeave={() => setPointed(undefined)}>
        {found?.length === 0 ? (
          <p className="muted" role="status">
            No step matches “{query.trim()}”. Try “say”, “keypad” or “transfer”.
          </p>
        ) : (
          groups.map(([group, entries]) => (
            <div key={group} role="group" aria-label={group}>
              <div className="section-title" aria-hidden>
                {group}
              </div>
              {entries.map((choice) => (
                <Entry key={choice.label} choice={choice} disabled={!editable} onPoint={setPointed} />
              ))}
            </div>
          ))
        )}
      </div>
      <p className="step-description">
        {(pointed ?? found?.[0])?.description ??
          "Drag a step onto the canvas, or click it to add it after the selected one."}
      </p>
      <Carried />
    </div>
  );
}
