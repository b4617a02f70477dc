/** Past these a file is refused. They are far above real use: the largest published flow has 485 steps. */
export const FILE_LIMITS = {
  characters: 50_000_000,
  values: 2_000_000,
  steps: 20_000,
  nesting: 100,
  recordedInputs: 100_000,
} as const;

/** Limits on the counts that multiply the cost of checking, running or exporting. */
export const PROJECT_LIMITS = {
  subflows: 5000,
  libraryItems: 5000,
  destinations: 10_000,
  variables: 5000,
  /** Setting a variable copies them all, and a call holds every copy until it next waits. */
  settersTimesVariables: 25_000_000,
  anywhere: 1000,
  /** One step's conditions, its tools, or the rows of one of its lists. */
  entries: 5000,
  /** A briefing's steps count once per transfer that uses it, because each transfer compiles its own copy. */
  briefedSteps: 50_000,
} as const;

export const CALL_LIMITS = {
  handOffs: 3,
  subflowDepth: 20,
  toolCallsPerTurn: 10,
  /** A call that visits one step this often without listening is ended as an endless loop. */
  unwaitedVisits: 100,
} as const;

export const DESTINATION_LIMITS = { name: 64, whenToUse: 280, perAgent: 20 } as const;

export const SETTING_LIMITS = {
  toolTimeoutSeconds: { min: 2, max: 600, unit: "seconds" },
  longestCallSeconds: { min: 10, max: 86_400, unit: "seconds" },
  silenceSeconds: { min: 1, max: 7200, unit: "seconds" },
  reminders: { min: 0, max: 100 },
} as const;
