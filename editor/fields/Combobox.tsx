import { ChevronDown } from "lucide-react";
import { type KeyboardEvent, type ReactElement, useState } from "react";
import type { ControlProps } from "./control.ts";
import { SuggestionList } from "./SuggestionList.tsx";
import { type Suggestion, useSuggestions } from "./suggestions.ts";

interface Props extends ControlProps {
  /** The label of the current value. */
  text: string;
  placeholder?: string;
  /** Called only while the list is open. */
  suggest(search: string): Suggestion[];
  onType?(search: string): void;
  /** Called on blur with text typed but nothing picked. */
  onLeave?(search: string): void;
}

/** A picker that is searched by typing. */
export function Combobox({ text, suggest, onType, onLeave, ...input }: Props): ReactElement {
  const [open, setOpen] = useState(false);
  const [search, setSearch] = useState<string | null>(null);

  function close(): void {
    setOpen(false);
    setSearch(null);
  }

  function leave(): void {
    if (search !== null) onLeave?.(search);
    close();
  }

  const shown = (open ? suggest(search ?? "") : []).map((suggestion) => ({
    ...suggestion,
    pick(): void {
      close();
      suggestion.pick();
    },
  }));
  // Escape discards a search, but text already stored through `onType` must be committed.
  const escape = onType ? leave : close;
  const list = useSuggestions(shown, escape);

  function show(): void {
    setOpen(true);
    // With a value present, no option is active, so Enter cannot replace it by accident.
    list.setActive(text === "" ? 0 : -1);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (list.handleKeyDown(event)) return;
    if (event.key === "Enter") leave();
    if (event.key === "Escape") escape();
    // After undo or redo, show the stored value instead of the search text.
    if ((event.ctrlKey || event.metaKey) && /^[zy]$/i.test(event.key)) close();
    if (event.key !== "ArrowDown") return;
    event.preventDefault();
    show();
  }

  return (
    <SuggestionList state={list} label="Choices">
      <div className="combobox">
        <input
          {...input}
          {...list.aria}
          type="text"
          role="combobox"
          aria-expanded={shown.length > 0}
          autoComplete="off"
          spellCheck={false}
          dir="auto"
          value={search ?? text}
          onFocus={(event) => event.target.select()}
          onClick={show}
          onKeyDown={onKeyDown}
          onBlur={leave}
          onChange={({ target }) => {
            setSearch(target.value);
            setOpen(true);
            list.setActive(0);
            onType?.(target.value);
          }}
        />
        <ChevronDown size={14} aria-hidden />
      </div>
    </SuggestionList>
  );
}
