import { type ReactElement, type ReactNode, useState } from "react";
import { shallow } from "zustand/shallow";
import { hasErrors, type Problem } from "../../engine/document/problem.ts";
import type { Path } from "../../utils/json.ts";
import { useReadOnly } from "../state/document.ts";
import { Collapsible } from "../ui/Collapsible.tsx";
import { isInside, type Owner, useOwner } from "./owner.ts";

/**
 * The expanded state of a section that contains the fields at `paths`. It expands when one of them gets an error or
 * is revealed. `inner` are the problems of a nested form with another owner.
 */
export function useExpanded(
  paths: readonly Path[],
  startsOpen = false,
  inner: readonly Problem[] = [],
): [boolean, (open: boolean) => void] {
  const { problems, revealed } = useOwner();
  const holds = (path: Path | undefined): boolean => paths.some((outer) => isInside(path, outer));
  const faulty = inner.length > 0 || hasErrors(problems.filter(({ path }) => holds(path)));
  const [open, setOpen] = useState(startsOpen || faulty);
  // React only to new check results: until then, a moved row sits at the path of another row's error.
  const found = [...problems, ...inner];
  const [checked, setChecked] = useState({ found, faulty });
  if (!shallow(found, checked.found)) {
    setChecked({ found, faulty });
    if (faulty && !checked.faulty) setOpen(true);
  }
  const [seen, setSeen] = useState<Owner["revealed"]>();
  if (revealed !== seen) {
    setSeen(revealed);
    if (holds(revealed?.path)) setOpen(true);
  }
  // A read-only form disables every button, including the toggle, so it is always expanded.
  return [useReadOnly() || open, setOpen];
}

interface Props {
  title: ReactNode;
  hint?: ReactNode;
  paths: readonly Path[];
  startsOpen?: boolean;
  children: ReactNode;
}

export function CollapsibleFields({ title, hint, paths, startsOpen, children }: Props): ReactElement {
  const [open, setOpen] = useExpanded(paths, startsOpen);
  return (
    <Collapsible title={title} hint={open ? undefined : hint} open={open} onOpenChange={setOpen}>
      {children}
    </Collapsible>
  );
}
