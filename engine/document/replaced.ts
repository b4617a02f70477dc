import type { Flow, Step } from "./project.ts";

/** The entries that have taken another's place, each beside that one. Nothing if the lists differ in length. */
export function replacedIn<T>(now: readonly T[], before: readonly T[]): [now: T, before: T][] | undefined {
  if (now.length !== before.length) return undefined;
  const pairs: [T, T][] = [];
  for (let index = 0; now !== before && index < now.length; index++)
    if (now[index] !== before[index]) pairs.push([now[index] as T, before[index] as T]);
  return pairs;
}

/** The steps that an edit changed, each beside its earlier self. Nothing if any was added, removed or made another kind. */
export function editedSteps(
  flows: readonly Flow[],
  before: readonly Flow[],
): [now: Step, before: Step][] | undefined {
  const edited: [Step, Step][] = [];
  const changed = replacedIn(flows, before);
  for (const [flow, earlier] of changed ?? []) {
    const pairs = flow.id === earlier.id ? replacedIn(flow.steps, earlier.steps) : undefined;
    if (!pairs?.every(([is, was]) => is.id === was.id && is.kind === was.kind)) return undefined;
    edited.push(...pairs);
  }
  return changed && edited;
}
