import type { Dialect } from "../toolkit/dialect.ts";

/** A flow's state holds only what the application puts there. */
export const PIPECAT: Dialect = { id: "pipecat", label: "Pipecat", facts: new Map() };
