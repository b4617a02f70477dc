import { expect, test } from "vitest";
import { problemsOf, contextOf, ScriptedCall, step } from "../scripted-call.testing.ts";
import { summaryOf } from "../../engine/kinds/traits.ts";

const flow = (config = {}, links = {}) =>
  contextOf(
    [
      step("hours", "opening-hours", config, { open: "open", closed: "closed", ...links }),
      ...["open", "closed", ...Object.values(links)].map((id) => step(id, "end")),
    ],
    { settings: { timezone: "America/New_York" } },
  );
const at = (startedAt, config = {}, links = {}) => new ScriptedCall(flow(config, links), { startedAt }).step;
const range = (days, opens, closes) => ({ hours: [{ days, opens, closes }] });

test.each([
  ["2026-03-03T08:59:59-05:00", "closed"],
  ["2026-03-03T09:00:00-05:00", "open"],
  ["2026-03-03T16:59:59-05:00", "open"],
  ["2026-03-03T17:00:00-05:00", "closed"],
  ["2026-03-07T12:00:00-05:00", "closed"],
])("it starts as weekdays 9 to 5 in the project's zone, and closing time is closed: %s is %s", (time, exit) =>
  expect(at(time)).toBe(exit),
);

test("its own zone comes before the project's", () =>
  expect(at("2026-03-03T09:30:00+09:00", { timezone: "Asia/Tokyo" })).toBe("open"));

test("an overnight range belongs to the day on which it opens", () => {
  const times = ["06T01:00", "06T23:00", "07T01:59", "07T02:00", "07T23:00"];
  expect(times.map((time) => at(`2026-03-${time}-05:00`, range(["fri"], "22:00", "2:00")))).toEqual([
    "closed",
    "open",
    "open",
    "closed",
    "closed",
  ]);
});

test("hours follow the wall clock on the days when it changes", () => {
  const times = [
    "03-08T08:59-04:00",
    "03-08T09:00-04:00",
    "03-08T17:00-04:00",
    "11-01T08:59-05:00",
    "11-01T16:59-05:00",
  ];
  expect(times.map((time) => at(`2026-${time}`, range(["sun"], "09:00", "17:00")))).toEqual([
    "closed",
    "open",
    "closed",
    "closed",
    "open",
  ]);
});

test("a night with a repeated hour stays open through it, but does not reopen in it", () => {
  expect(at("2026-11-01T05:59-05:00", range(["sat"], "22:00", "06:00"))).toBe("open");
  expect(at("2026-11-01T01:10-05:00", range(["sat"], "22:00", "01:30"))).toBe("closed");
});

test("00:00 to 24:00 is all of a 25-hour day", () =>
  expect(at("2026-11-01T23:59-05:00", range(["sun"], "00:00", "24:00"))).toBe("open"));

test("a holiday is closed, or takes its own exit, and may come every year", () => {
  const holidays = (everyYear) => ({ holidays: [{ date: "2025-12-25", everyYear }] });
  const noon = "2026-12-25T12:00-05:00";
  expect([
    at(noon, holidays(false)),
    at(noon, holidays(true)),
    at(noon, holidays(true), { holiday: "away" }),
  ]).toEqual(["open", "closed", "away"]);
});

test("its defaults have no problems, and unclear hours are errors", () => {
  expect(problemsOf(flow())).toEqual([]);
  expect(problemsOf(flow(range(["mon"], "9:00", "09:00")))).toEqual(["empty-hours@hours"]);
  expect(problemsOf(flow(range(["mon"], "nine", "17:00")))).toEqual(["bad-format@hours"]);
});

test("its card gives the hours and the zone", () => {
  const ctx = flow();
  expect(summaryOf(ctx, ctx.project.flows[0].steps[1])).toEqual(["Mon–Fri 09:00–17:00", "America/New York"]);
});
