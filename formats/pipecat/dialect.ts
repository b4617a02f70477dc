import type { Dialect } from "../toolkit/export/variable-names.ts";

/** A flow's state holds only what the application puts there. */
export const PIPECAT: Dialect = { id: "pipecat", facts: new Map() };
