import { useState } from "react";

/**
 * Holds the raw input text while the project stores its normalised form. The draft is ignored once the stored value
 * differs, as after an undo.
 */
export function useDraft<T>(
  stored: T,
): [typed: string | undefined, keep: (typed: string, stored: T) => void, drop: () => void] {
  const [draft, setDraft] = useState<{ typed: string; stored: T }>();
  const typed = draft && draft.stored === stored ? draft.typed : undefined;
  return [typed, (text, value) => setDraft({ typed: text, stored: value }), () => setDraft(undefined)];
}
