import { describe, expect, it } from "vitest";
import { fixed, rule, contextOf, step, words } from "../../nodes/scripted-call.testing.ts";
import { compare } from "../../engine/review/compare.ts";
import { explore } from "../../engine/review/explore.ts";
import { reviewReport } from "../../engine/review/report/report.ts";

function line({
  limit = "tries >= 3",
  large = "amount < 100",
  sorry = "Sorry",
  number = "+14155550101",
  keypadTries = 3,
  locked = "locked",
  more = {},
} = {}) {
  return contextOf(
    [
      step(
        "ask",
        "agent",
        { greeting: fixed("Hello") },
        { wrong: "count", pay: "amount", pin: "pin" },
        { conditions: [words("wrong"), words("pay"), words("pin")] },
      ),
      step(
        "count",
        "update-state",
        { updates: [{ variable: "tries", value: "tries + 1" }] },
        { done: "enough" },
      ),
      step("enough", "branch", {}, { many: locked, otherwise: "ask" }, { conditions: [rule("many", limit)] }),
      step(
        "amount",
        "extract",
        { variables: [{ variable: "amount", type: "number" }] },
        { small: "bye", otherwise: "desk" },
        { conditions: [rule("small", large)] },
      ),
      step(
        "pin",
        "keypad",
        { prompt: fixed("PIN?"), tries: keypadTries },
        { complete: "bye", incomplete: "locked", no_input: "locked" },
      ),
      step("desk", "transfer", { destination: "desk" }),
      step("locked", "end", { line: fixed(sorry) }),
      step("bye", "end"),
    ],
    {
      variables: [{ name: "tries", type: "number", initial: 0 }],
      destinations: [{ id: "desk", name: "Desk", live: number }],
      ...more,
    },
  );
}

const messages = (list) => list.map(({ message }) => message);

describe("comparing two versions", () => {
  it("ignores layout, comments and test calls", () => {
    const more = {
      layout: { positions: { ask: { x: 9, y: 9 } } },
      comments: [{ id: "c", step: "ask" }],
      tests: [{ id: "t" }],
    };
    expect(compare(line(), line({ more }))).toEqual({ changes: [], changedCalls: [] });
  });

  it("gives one change for a lower limit, and a call that shows it", () => {
    const { changes, changedCalls } = compare(line(), line({ limit: "tries >= 2" }));
    expect(messages(changes)).toEqual(["enough: the rule changed from “tries >= 3” to “tries >= 2”."]);
    expect(messages(changedCalls)).toEqual([
      "At “enough”, the call now goes to “locked”; before, it went to “ask”.",
    ]);
    const { before, after } = changedCalls[0];
    expect([before.lines[before.from + 1].text, after.lines[after.from + 1].text]).toEqual(["ask", "locked"]);
  });

  it.each([
    [{ limit: "tries >= 4" }, /now goes to “ask”; before, it went to “locked”/],
    [{ large: "amount <= 100" }, /now goes to “bye”; before, it went to “desk”/],
    [{ keypadTries: 2 }, /At “pin”, the call now goes to “locked”/],
    [{ sorry: "Too bad" }, /now says “Too bad”; before, it said “Sorry”/],
    [{ number: "+14155550199" }, /now sends .*0199.* before, it sent .*0101/],
    [{ locked: "bye" }, /now goes to “bye”; before, it went to “locked”/],
  ])("finds a call for %j", (edit, expected) => {
    const { changes, changedCalls } = compare(line(), line(edit));
    expect(changes).toHaveLength(1);
    expect(messages(changedCalls).join("\n")).toMatch(expected);
  });

  it("finds no call where a rule is only written another way", () => {
    expect(compare(line(), line({ limit: "tries > 2" })).changedCalls).toEqual([]);
  });

  it("shows where two long texts differ", () => {
    const long = (word) => line({ sorry: `${"Thank you for calling. ".repeat(20)}Ring us ${word}.` });
    expect(compare(long("today"), long("tomorrow")).changes[0].message).toMatch(
      /“….*today\.” to “….*tomorrow\.”/,
    );
  });

  it("names added and removed steps", () => {
    const [short, long] = [
      contextOf([step("bye", "end")]),
      contextOf([step("hi", "say", {}, { next: "bye" }), step("bye", "end")]),
    ];
    expect(messages(compare(short, long).changes)).toEqual([
      "Added the step hi.",
      "start: the exit “Next” now leads to “hi” instead of “bye”.",
    ]);
    expect(compare(long, short).changes[0]).toEqual({
      type: "removed",
      step: "hi",
      message: "Removed the step hi.",
    });
  });
});

it("writes a report that loads nothing, in which users' text stays text", () => {
  const bad = `</title><img src=x onerror="alert(1)">`;
  const more = {
    name: bad,
    comments: [{ id: "c", step: "ask", text: bad, author: bad }],
    tests: [{ id: "t", name: bad }],
  };
  const ctx = line({ sorry: bad, more });
  const page = reviewReport(ctx, explore(ctx, { makesTests: true }));
  expect(page).not.toMatch(/<img|<script|<link|href="[^#]/);
  expect(page).toContain("<h1>&lt;/title&gt;&lt;img src=x onerror=&quot;alert(1)&quot;&gt;</h1>");
  for (const part of ["<svg", "A failed transfer leads nowhere", "PIN?", "This proves the routing"])
    expect(page).toContain(part);
});
