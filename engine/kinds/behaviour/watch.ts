import type { Evaluation, Value } from "../../../expression-lang/index.ts";
import type { Call } from "./call.ts";

/** Something that happens in a call but is too small for its trace. */
export type WatchEvent =
  /** The step came to this exit, whether or not it is linked. */
  | { type: "outcome"; exit: string }
  | { type: "formula"; source: string; result: Evaluation; answer?: Value }
  | { type: "set"; name: string; value: Value }
  | { type: "hand-off-limit" };

/** Looks on while calls run, and changes nothing. The explorer steers by what it sees. */
export type Watcher = (event: WatchEvent, call: Call) => void;
