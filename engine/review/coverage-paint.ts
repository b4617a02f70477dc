import type { Paint, Tone } from "../diagram/paint.ts";
import type { Exploration } from "./explore.ts";

/** The caveat that every view of a review shows. */
export const ROUTING_ONLY =
  "This proves the routing. It does not prove that a real model will choose as these calls do.";

/** A step is covered once a call has entered it and none of its exits is undecided. */
export function coveragePaint(
  stepIds: readonly string[],
  { exits: verdicts, unreachedSteps, impossibleSteps }: Exploration,
): Paint {
  const steps = new Map<string, Tone>(stepIds.map((id) => [id, "covered"]));
  const exits = new Map<string, Map<string, Tone>>();
  for (const { step, exit, status } of verdicts) {
    exits.set(step, (exits.get(step) ?? new Map<string, Tone>()).set(exit, status));
    if (status === "undecided") steps.set(step, status);
  }
  for (const id of unreachedSteps) steps.set(id, "undecided");
  for (const id of impossibleSteps) steps.set(id, "impossible");
  return { steps, exits };
}
