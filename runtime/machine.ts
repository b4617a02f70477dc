import type { AnyStateMachine } from "xstate";
import type { CallState } from "../engine/call/state.ts";
import type { Entry } from "../engine/call/trace.ts";
import { CallPlan } from "../engine/kinds/behaviour/plan.ts";
import { implementationsFor } from "../engine/machine/implementations.ts";
import { projectOfMachine } from "../engine/machine/machine-file.ts";
import { modelView, type ModelView } from "../engine/run/model-view.ts";
import { nextDeadline, traceOf } from "../engine/run/run.ts";
import { catalog } from "../nodes/index.ts";
import { succeed, type Result } from "../utils/result.ts";

/** An XState snapshot of a call. */
type Snapshot = { value: unknown; context: unknown };

export interface LoadedMachine {
  /** For `createMachine(file).provide(implementations)`. */
  implementations: Pick<AnyStateMachine["implementations"], "actions" | "guards">;
  /** All that has happened in the call. */
  trace(snapshot: Snapshot): Entry[];
  /** The prompt, history and tools to give a model for the present request. */
  modelView(snapshot: Snapshot): ModelView;
  /** When to send a `time` event if nothing else happens first. Undefined once the call is over. */
  nextDeadline(snapshot: Snapshot): number | undefined;
}

/** What it takes to run the parsed JSON of an XState export with your own copy of XState. */
export function loadMachine(file: unknown): Result<LoadedMachine> {
  const project = projectOfMachine(file);
  if (!project.ok) return project;
  const plan = new CallPlan({ project: project.value, catalog });
  return succeed({
    implementations: implementationsFor(plan) as LoadedMachine["implementations"],
    trace: (snapshot) => traceOf(snapshot as CallState),
    modelView: (snapshot) => modelView({ plan }, snapshot as CallState),
    nextDeadline: (snapshot) => nextDeadline({ plan }, snapshot as CallState),
  });
}
