import { type KeyboardEvent, type ReactNode, useId, useState } from "react";

export interface Suggestion {
  key: string;
  label: string;
  detail?: string;
  /** A sentence under the label. */
  description?: string;
  icon?: ReactNode;
  /** Extra search terms. */
  keywords?: string;
  pick(): void;
}

/** The maximum number of suggestions, as a flow may have thousands of steps. */
const MOST_SHOWN = 60;

function normalize(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("_", " ").toLowerCase().trim();
}

/** The items that contain every typed word: exact matches first, then prefix matches. */
export function matching<T extends Omit<Suggestion, "key" | "pick">>(
  all: readonly T[],
  search: string,
  most = MOST_SHOWN,
): T[] {
  const wanted = normalize(search);
  if (wanted === "") return all.slice(0, most);
  const words = wanted.split(/\s+/);
  const rank = ({ label, key }: T & { key?: string }): number => {
    if (normalize(label) === wanted || key === search.trim()) return 0;
    return normalize(label).startsWith(wanted) ? 1 : 2;
  };
  return all
    .filter(({ label, detail = "", keywords = "" }) => {
      const text = normalize(`${label} ${detail} ${keywords}`);
      return words.every((word) => text.includes(word));
    })
    .toSorted((a, b) => rank(a) - rank(b))
    .slice(0, most);
}

export interface SuggestionState {
  id: string;
  shown: readonly Suggestion[];
  active: number;
  setActive(index: number): void;
  /** For the input that the list belongs to. */
  aria: { "aria-autocomplete": "list"; "aria-controls"?: string; "aria-activedescendant"?: string };
  /** Handles the list's navigation keys. Returns whether it consumed the event. */
  handleKeyDown(event: KeyboardEvent): boolean;
}

/** The active option of a listbox under an input. Focus stays on the input. */
export function useSuggestions(shown: readonly Suggestion[], close: () => void): SuggestionState {
  const id = useId();
  const [wanted, setActive] = useState(0);
  const active = Math.min(wanted, shown.length - 1);
  const open = shown.length > 0;

  function handleKeyDown(event: KeyboardEvent): boolean {
    if (!open || event.nativeEvent.isComposing) return false;
    if (event.key === "ArrowDown") setActive((active + 1) % shown.length);
    else if (event.key === "ArrowUp") setActive((active <= 0 ? shown.length : active) - 1);
    else if (event.key === "Enter") (shown[active]?.pick ?? close)();
    else if (event.key === "Escape") close();
    else return false;
    event.preventDefault();
    event.stopPropagation();
    return true;
  }

  const aria = {
    "aria-autocomplete": "list" as const,
    "aria-controls": open ? id : undefined,
    "aria-activedescendant": active >= 0 ? `${id}-${active}` : undefined,
  };
  return { id, shown, active, setActive, aria, handleKeyDown };
}
