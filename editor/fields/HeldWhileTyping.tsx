import { type ReactElement, type ReactNode, useContext, useLayoutEffect, useMemo, useRef } from "react";
import type { Path } from "../../utils/json.ts";
import { currentContext, HeldContext, useDocument, useProjectContext } from "../state/document.ts";
import { useProblemsStore } from "../state/problems.ts";
import { isInside, OwnerContext, typedInStep, useOwner } from "./owner.ts";

/** The field of a step that is being typed in, until it is left or the check that follows a pause has run. */
export function useTypedAt(id: string): Path | undefined {
  const ctx = useProjectContext();
  const key = useDocument((state) => state.coalescing);
  const isChecked = useProblemsStore((problems) => problems.ctx === ctx);
  return useMemo(
    () => (key === undefined || isChecked ? undefined : typedInStep(id, key)),
    [id, key, isChecked],
  );
}

interface Props {
  /** Every field inside it lies at or under this. Without one, it has no field to type in. */
  path?: Path;
  children: ReactNode;
}

/** Part of a form that stays as it is while another field is typed in, so that a key redraws only its own field. */
export function HeldWhileTyping({ path, children }: Props): ReactElement {
  const owner = useOwner();
  const around = useContext(HeldContext);
  const { typedAt } = owner;
  const isElsewhere = typedAt && !(path && (isInside(typedAt, path) || isInside(path, typedAt)));
  const now = { owner, children, ctx: around ?? currentContext() };
  const last = useRef(now);
  // oxlint-disable-next-line react/refs -- showing what was last shown is its whole job
  const shown = isElsewhere ? last.current : now;
  useLayoutEffect(() => {
    last.current = shown;
  });
  return (
    <OwnerContext value={shown.owner}>
      <HeldContext value={isElsewhere ? shown.ctx : around}>{shown.children}</HeldContext>
    </OwnerContext>
  );
}
