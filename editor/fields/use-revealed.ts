import { useEffect } from "react";
import { type Subject, useView } from "../state/view.ts";
import { focusField } from "./focus.ts";
import type { Owner } from "./owner.ts";

/** The pending reveal request for a step or subject. Focuses its field in the form of `ownerId`. */
export function useRevealed(type: Subject["type"] | "step", id: string, ownerId = id): Owner["revealed"] {
  const revealed = useView((view) => {
    if (type === "step") return view.revealed?.step === id ? view.revealed : null;
    return view.subject?.type === type && view.subject.id === id ? view.subjectField : null;
  });
  useEffect(() => {
    if (revealed?.path) focusField({ id: ownerId }, revealed.path);
  }, [revealed, ownerId]);
  return revealed;
}
