import type { Dialect } from "../toolkit/placeholders.ts";

/** A flow's state holds only what the application puts there. */
export const PIPECAT: Dialect = { id: "pipecat", facts: new Map() };
