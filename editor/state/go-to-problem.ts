import type { Problem } from "../../engine/document/problem.ts";
import { mainFlow } from "../../engine/document/lookup.ts";
import { currentContext } from "./document.ts";
import { openSubject, reveal, setMode, showFlow } from "./view.ts";

/** Shows the field or exit that a problem is about. */
export function goToProblem({ step, path, exit, subject }: Partial<Problem>): void {
  setMode("design");
  if (typeof step === "string") reveal(step, path ?? (exit === undefined ? undefined : ["links", exit]));
  else if (subject) openSubject(subject, path);
  else {
    // A problem with neither step nor subject concerns the start of the call.
    const { id, steps } = mainFlow(currentContext().project);
    showFlow(id);
    if (steps[0]) reveal(steps[0].id);
  }
}
