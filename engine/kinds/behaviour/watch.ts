import type { Evaluation, Value } from "../../../expression-lang/index.ts";
import type { Call } from "./call.ts";

/** An event that is too fine-grained for the trace. */
export type WatchEvent =
  /** The step's outcome is this exit, whether or not it is linked. */
  | { type: "outcome"; exit: string }
  | { type: "formula"; source: string; result: Evaluation; answer?: Value }
  | { type: "set"; name: string; value: Value }
  | { type: "hand-off-limit" };

/** Observes running calls and must not change them. The explorer uses it to guide its search. */
export type Watcher = (event: WatchEvent, call: Call) => void;
