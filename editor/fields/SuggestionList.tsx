import { Popover } from "radix-ui";
import type { ReactElement } from "react";
import type { SuggestionState } from "./suggestions.ts";
import "./suggestions.css";

function keepFocus(event: { preventDefault(): void }): void {
  event.preventDefault();
}

function scrollTo(option: HTMLElement | null): void {
  option?.scrollIntoView({ block: "nearest" });
}

interface Props {
  state: SuggestionState;
  label: string;
  /** The anchor of the list. */
  children: ReactElement;
}

export function SuggestionList({ state, label, children }: Props): ReactElement {
  return (
    <Popover.Root open={state.shown.length > 0}>
      <Popover.Anchor asChild>{children}</Popover.Anchor>
      {state.shown.length > 0 && (
        <Popover.Portal>
          <Popover.Content
            id={state.id}
            role="listbox"
            aria-label={label}
            className="popover suggestions"
            align="start"
            sideOffset={4}
            collisionPadding={8}
            onOpenAutoFocus={keepFocus}
            onCloseAutoFocus={keepFocus}
            onMouseDown={keepFocus}
          >
            {state.shown.map((suggestion, index) => (
              <div
                key={suggestion.key}
                id={`${state.id}-${index}`}
                ref={index === state.active ? scrollTo : undefined}
                role="option"
                aria-selected={index === state.active}
                className="suggestion"
                onPointerMove={() => state.setActive(index)}
                onClick={() => suggestion.pick()}
              >
                {suggestion.icon}
                <span className="truncate" dir="auto">
                  {suggestion.label}
                </span>{" "}
                {suggestion.detail && (
                  <span className="suggestion-detail truncate" dir="auto">
                    {suggestion.detail}
                  </span>
                )}
                {suggestion.description && (
                  <span className="suggestion-description"> {suggestion.description}</span>
                )}
              </div>
            ))}
          </Popover.Content>
        </Popover.Portal>
      )}
    </Popover.Root>
  );
}
