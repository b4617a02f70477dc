import type { Settings, Step } from "./project.ts";

export interface SilenceRule {
  remindAfterSeconds: number;
  reminders: number;
  giveUpAfterSeconds: number;
}

/** The silence settings in effect: the step's overrides, then the project's, then the defaults. */
export function silenceRule(settings: Settings, step?: Step): SilenceRule {
  const setting = (key: keyof SilenceRule): number | undefined =>
    step?.silence?.[key] ?? settings.silence[key];
  const remindAfterSeconds = setting("remindAfterSeconds") ?? 10;
  return {
    remindAfterSeconds,
    reminders: setting("reminders") ?? 1,
    giveUpAfterSeconds: setting("giveUpAfterSeconds") ?? remindAfterSeconds,
  };
}
