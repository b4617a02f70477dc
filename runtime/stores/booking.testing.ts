import type { Project } from "../../engine/document/project.ts";
import { step } from "../../nodes/scripted-call.testing.ts";
import { tool } from "../../nodes/tool-call.testing.ts";
import { deskThen } from "../calls.testing.ts";

const hours = [{ days: ["mon", "tue", "wed", "thu", "fri", "sat", "sun"], opens: "00:00", closes: "23:30" }];

/** Open all week, with one booking allowed per half hour. */
export function bookingProject(config: object = {}): Project {
  const library = [{ id: "cal", kind: "calendar", name: "Callbacks", config: { hours, ...config } }];
  return deskThen([step("bye", "end")], { library }, [tool("callbacks", { calendar: "cal" })]);
}

/** 10:00 UTC, some days from now. */
export function slot(days: number): number {
  return new Date(Date.now() + days * 86_400_000).setUTCHours(10, 0, 0, 0);
}

export function asksToBook(start: number, more: object = {}): string {
  const time = `${new Date(start).toISOString().slice(0, 16)}+00:00`;
  return `use book_callback ${JSON.stringify({ time, name: "Ana", ...more })}`;
}
