import type { Version } from "./database.ts";

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const RECENT = 20;

/**
 * The automatic versions to delete, of a list sorted newest first. Beyond the latest 20, one is kept per hour, then
 * per day, then per week.
 */
export function surplusVersions(versions: readonly Version[], now: number): Version[] {
  const periods = new Set<string>();
  return versions.slice(RECENT).filter(({ reason, savedAt }) => {
    if (reason !== "automatic") return false;
    const age = now - savedAt;
    const length = age < DAY ? HOUR : age < 30 * DAY ? DAY : 7 * DAY;
    const period = `${length}:${Math.floor(savedAt / length)}`;
    const taken = periods.has(period);
    periods.add(period);
    return taken;
  });
}
