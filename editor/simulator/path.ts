import type { Paint, Tone } from "../../engine/diagram/paint.ts";
import { lastOf, type Snapshot } from "../run/snapshots.ts";

/** The steps and exits that a call has been through, and where it is at the last of these snapshots. */
export function paintOf(snapshots: readonly Snapshot[]): Paint & { follow?: string } {
  const steps = new Map<string, Tone>();
  const exits = new Map<string, Map<string, Tone>>();
  for (const { entries } of snapshots) {
    for (const entry of entries) {
      const { step } = entry;
      if (step === null) continue;
      if (entry.type === "step") steps.set(step, "visited");
      if (entry.type === "exit" && entry.exit !== null)
        exits.set(step, (exits.get(step) ?? new Map<string, Tone>()).set(entry.exit, "visited"));
    }
  }
  const { leg, held, request } = lastOf(snapshots).state.context;
  const badges = new Map<string, string>();
  if (leg.step !== null) {
    if (request) steps.set(leg.step, "current");
    else badges.set(leg.step, "Ended here");
  }
  if (held?.step) {
    steps.set(held.step, "held");
    badges.set(held.step, "Caller on hold");
  }
  return { steps, exits, badges, follow: leg.step ?? undefined };
}
