import { CircleAlert, CircleCheck, CircleDashed, TriangleAlert } from "lucide-react";
import type { ReactElement } from "react";
import { hasErrors } from "../../engine/document/problem.ts";
import { counted } from "../../utils/text.ts";
import { toggleProblems, useOverlays } from "../state/overlays.ts";
import { useProblemsStore } from "../state/problems.ts";
import { Button } from "../ui/Button.tsx";

const ICONS = { checking: CircleDashed, none: CircleCheck, warning: TriangleAlert, error: CircleAlert };

export function ProblemCount(): ReactElement {
  const count = useProblemsStore(({ all }) => all.length);
  const worst = useProblemsStore(({ all, ctx }): keyof typeof ICONS => {
    if (all.length === 0) return ctx ? "none" : "checking";
    return hasErrors(all) ? "error" : "warning";
  });
  const shown = useOverlays((overlays) => overlays.problemsShown);
  const Icon = ICONS[worst];
  const words = count === 0 ? "No problems" : counted(count, "problem");
  return (
    <Button
      variant="ghost"
      className="problem-count"
      data-worst={worst}
      aria-expanded={shown}
      icon={<Icon />}
      onClick={toggleProblems}
    >
      {worst === "checking" ? "Checking" : words}
    </Button>
  );
}
