import { describe, expect, test } from "vitest";
import { problemsOf } from "../scripted-call.testing.ts";
import { callWithTools, contextWithTools, tool, toolNames, toolOutcome } from "../tool-call.testing.ts";
import { saveProject } from "../../engine/document/save.ts";
import { configOf } from "../../engine/kinds/catalog.ts";
import { calendar } from "./calendar.ts";
import { bookCallback } from "./rules.ts";

// Calls begin on Tuesday 3 March 2026, at 10:00 in New York.
const project = (config = {}) => ({
  settings: { timezone: "America/New_York" },
  library: [{ id: "cal", kind: "calendar", name: "Callbacks", config }],
});
const tools = [tool("callbacks", { calendar: "cal" })];
const play = (config = {}, setup = {}) =>
  callWithTools(tools, { callerNumber: "+14155550101", ...setup }, project(config));
const check = (call, args = {}) => call.useTool("check_callback_availability", args);
const times = (call, args = {}) => check(call, args).result.match(/\d{4}-\S+\d/g) ?? [];
const days = (call, args = {}) => [...new Set(times(call, args).map((time) => time.slice(5, 10)))];
const TIME = "2026-03-04T09:00-05:00";
const book = (call, args = {}) => call.useTool("book_callback", { time: TIME, name: "Ana", ...args });
const taken = (phone = "+14155550199", date = "2026-03-04") => ({ date, time: "9:00", phone });
const CHAT = { channel: "chat", callerNumber: undefined };
const nextTurn = (call) => call.answer({}).say();

describe("settings", () => {
  test("one switch gives both tools, on both channels", () => {
    for (const setup of [{}, CHAT])
      expect(toolNames(play({}, setup)).slice(0, 2)).toEqual([
        "check_callback_availability",
        "book_callback",
      ]);
  });
  test("no calendar is an error, unless the tool is off", () => {
    expect(problemsOf(contextWithTools(tools, project()))).toEqual([]);
    expect(problemsOf(contextWithTools([tool("callbacks")]))).toContain("empty-field@desk");
    expect(problemsOf(contextWithTools([tool("callbacks", {}, { off: true })]))).toEqual([]);
  });
  test("switching it off keeps the calendar", () =>
    expect(
      saveProject(
        contextWithTools([tool("callbacks", { calendar: "cal" }, { off: true })], project()).project,
      ),
    ).toContain('"calendar": "cal"'));
  test("a paused calendar is listed as such, and takes no callbacks", () => {
    const { ctx } = play({ paused: true }).program;
    const [item] = ctx.project.library;
    expect(calendar.summary(configOf(calendar, item), { ...ctx, item })).toMatch(/\(paused\)$/);
    expect([toolOutcome(check(play({ paused: true }))), toolOutcome(book(play({ paused: true })))]).toEqual([
      "paused",
      "paused",
    ]);
  });
  test("hours that hold no slot are a warning", () =>
    expect(
      problemsOf(contextWithTools(tools, project({ hours: [{ opens: "09:00", closes: "09:20" }] }))),
    ).toEqual(["no-slots"]));
});

describe("checking", () => {
  test("it lists three open days, from an optional date, and skips holidays", () => {
    expect(days(play())).toEqual(["03-03", "03-04", "03-05"]);
    expect(days(play({ holidays: [{ date: "2026-03-09" }] }), { start_date: "2026-03-06" })).toEqual([
      "03-06",
      "03-10",
      "03-11",
    ]);
    expect(days(play(), { start_date: "2020-01-01" })[0]).toBe("03-03");
  });
  test("nothing is open past the last bookable day, and a date must be one", () =>
    expect(
      ["2027-01-01", "2026-02-30", "Friday"].map((start_date) => toolOutcome(check(play(), { start_date }))),
    ).toEqual(["none", "refused", "refused"]));
  test("times come in the asked zone, or in the calendar's if that is missing or invalid", () =>
    expect(
      ["America/Los_Angeles", undefined, "Pacific"].map((timezone) => times(play(), { timezone })[0]),
    ).toEqual(["2026-03-03T08:30-08:00", "2026-03-03T11:30-05:00", "2026-03-03T11:30-05:00"]));
  test("nothing under 15 minutes away is offered, nor inside the lead time", () =>
    expect(
      [0, 120].map((leadMinutes) => times(play({ leadMinutes, slotMinutes: 5 }))[0].slice(11, 16)),
    ).toEqual(["10:20", "12:05"]));
  test("the last slot ends by closing time", () =>
    expect(times(play({ slotMinutes: 45 })).at(-1)).toBe("2026-03-05T15:45-05:00"));
  test("a full slot is left out", () =>
    expect([1, 2].map((capacity) => times(play({ capacity, bookings: [taken()] })).includes(TIME))).toEqual([
      false,
      true,
    ]));
  test("overnight slots skip the hour that the clocks skip, and repeat the one that they repeat", () => {
    const night = {
      hours: [{ days: ["sat"], opens: "23:00", closes: "04:00" }],
      slotMinutes: 60,
      daysAhead: 365,
    };
    const from = (start_date, count) =>
      times(play(night), { start_date })
        .slice(0, count)
        .map((time) => time.slice(11));
    expect(from("2026-03-07", 4)).toEqual(["23:00-05:00", "00:00-05:00", "01:00-05:00", "03:00-04:00"]);
    expect(from("2026-11-01", 4)).toEqual(["00:00-04:00", "01:00-04:00", "01:00-05:00", "02:00-05:00"]);
  });
});

describe("booking", () => {
  test("the caller's own number is the default, and the agent is told it", () =>
    expect(book(play()).result).toContain(
      "Wednesday, March 4, 2026 at 9:00 AM (America/New_York), to +14155550101",
    ));
  test.each([{ callerNumber: "anonymous" }, { callerNumber: "5550101" }, { callerNumber: undefined }, CHAT])(
    "with %j the agent must ask for a number",
    (setup) => expect(book(play({}, setup)).result).toContain("Ask which number"),
  );
  test("an extension is dropped", () =>
    expect(book(play(), { phone_number: "(415) 555-0132 ext. 12" }).result).toContain("to +14155550132."));
  test("a time with no offset is in the zone that was listed", () =>
    expect(
      book(check(play(), { timezone: "America/Los_Angeles" }), { time: "2026-03-04T06:00" }).result,
    ).toContain("6:00 AM (America/Los_Angeles)"));
  test.each([
    [{ time: "as soon as possible" }, {}, "refused"],
    [{ time: "2026-03-04T09:10-05:00" }, {}, "not_open"],
    [{ time: "2026-03-03T10:10-05:00" }, { leadMinutes: 0, slotMinutes: 5 }, "not_open"],
    [{}, { bookings: [taken()] }, "not_open"],
    [{}, { bookings: [taken("+14155550101", "2026-03-05")] }, "phone_limit"],
    [{}, { bookings: [taken("+14155550101", "2026-03-02")] }, "booked"],
    [{ name: "" }, {}, "refused"],
    [{}, { emailRequired: true }, "refused"],
    [{ email: "ana" }, {}, "refused"],
    [{ reason: "Chat" }, { reasons: ["Repair"] }, "refused"],
    [{ reason: "repair" }, { reasons: ["Repair"] }, "booked"],
  ])("%j on a calendar with %j is %s", (args, config, outcome) =>
    expect(toolOutcome(book(play(config), args))).toBe(outcome),
  );
  test("notes hold 500 characters", () =>
    expect([500, 501].map((length) => toolOutcome(book(play(), { notes: "a".repeat(length) })))).toEqual([
      "booked",
      "refused",
    ]));
  test("a repeat returns the same booking, with its first number", () =>
    expect(book(book(play()), { phone_number: "+14155550177" }).result).toMatch(
      /keeps its first number.*\+14155550101/,
    ));
  test("a conversation books once, across messages and hand-offs", () => {
    const phone_number = "+14155550132";
    const call = book(play({}, CHAT), { phone_number }).choose("pass");
    expect(book(call, { phone_number, time: "2026-03-04T10:00-05:00" }).result).toMatch(
      /only one callback.*9:00 AM/,
    );
  });
  test("a store that is asked twice for one conversation books once", () => {
    const {
      calendar: settings,
      booking,
      now,
    } = book(play({ capacity: 5, perPhone: 5 }, { mode: "live", callId: "c1" })).request.payload;
    expect([[], [booking]].map((stored) => bookCallback(settings, stored, booking, now).outcome)).toEqual([
      "booked",
      "already_booked",
    ]);
  });
  test("the result says which confirmation is sent", () => {
    const told = (notifications, email) => book(play({ notifications }), { email }).result;
    expect(told(["text", "email"], "a@example.com")).toContain("by text and by email to a@example.com");
    expect(told(["text", "email"])).toContain("sent by text.");
    expect(told(["email"])).toContain("No confirmation");
  });
  test("the link to change or cancel is for chat only", () =>
    expect(
      [CHAT, {}].map((setup) =>
        book(play({}, setup), { phone_number: "+14155550132" }).result.includes("https://"),
      ),
    ).toEqual([true, false]));
  test("a store that fails gives an ordinary sentence", () =>
    expect(book(play({}, { mode: "live" })).outcome("failed")).toMatchObject({
      result: "The callback could not be booked.",
      endings: [],
    }));
});

describe("limits", () => {
  const spend = (call, count, use) => Array.from({ length: count }, () => use(call)).at(-1);
  const miss = (call) => book(call, { time: 7 });
  test("an agent gets 10 checks on a call, and the next agent its own", () => {
    const call = spend(play(), 10, (each) => nextTurn(check(each)));
    expect([toolOutcome(call), toolOutcome(check(call)), toolOutcome(check(call.choose("pass")))]).toEqual([
      "times",
      "refused",
      "times",
    ]);
  });
  test("five attempts, failures included", () => {
    expect(toolOutcome(book(spend(play(), 4, miss)))).toBe("booked");
    expect(book(nextTurn(spend(play(), 5, miss))).result).toContain("all 5 attempts");
  });
  test("in chat they count for each message", () => {
    const call = spend(play({}, CHAT), 6, miss);
    expect(call.result).toContain("all 5 attempts");
    expect(toolOutcome(book(nextTurn(call), { phone_number: "+14155550132" }))).toBe("booked");
  });
});

test("a test call sees fixed times on the next two weekdays, and can book only those", () => {
  const call = play({}, { mode: "test", startedAt: "2026-03-06T15:00:00Z" });
  expect(times(call)).toEqual(["09T10", "09T14", "10T10", "10T14"].map((time) => `2026-03-${time}:00-04:00`));
  expect(toolOutcome(book(call, { time: "2026-03-09T11:00-04:00" }))).toBe("not_open");
  expect(toolOutcome(book(call, { time: "2026-03-09T14:00-04:00" }))).toBe("booked");
});

test.each(["simulation", "preview", "test"])("the example booking works in a %s", (mode) => {
  const call = play({ emailRequired: true }, { mode });
  expect(toolOutcome(call.useTool("book_callback", call.view.tools[1].examples[0]))).toBe("booked");
});
