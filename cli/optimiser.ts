import { setFlagsFromString } from "node:v8";
import { allSteps } from "../engine/document/lookup.ts";
import type { Project } from "../engine/document/project.ts";

/** Exploring this many steps is over before optimised code has earned back its compiling. */
const FEW_STEPS = 100;

/** On two cores, V8's optimising compiler slows a short exploration by a fifth and gives nothing back. */
export function skipOptimiserIfSmall(project: Project): void {
  if (allSteps(project).length <= FEW_STEPS) setFlagsFromString("--no-opt");
}
