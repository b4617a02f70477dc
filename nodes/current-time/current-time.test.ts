import { expect, test } from "vitest";
import { ScriptedCall } from "../scripted-call.testing.ts";
import { callWithTools, contextWithTools, tool } from "../tool-call.testing.ts";

const NEW_YORK = { settings: { timezone: "America/New_York" } };
const read = (args, agent = {}, setup = {}) =>
  new ScriptedCall(contextWithTools([tool("current-time")], NEW_YORK, agent), setup).useTool(
    "get_current_time",
    args,
  ).result;

test("an agent is told the date, weekday and time even without the tool", () =>
  expect(callWithTools([], {}, NEW_YORK).view.system).toContain("Tuesday, March 3, 2026 at 10:00 AM"));
test("the tool reads the clock again", () => {
  const call = callWithTools([tool("current-time")], {}, NEW_YORK).say();
  call.input({ type: "time", at: 40 * 60_000 });
  expect(call.useTool("get_current_time").result).toContain("10:40 AM (America/New_York)");
});
test("the asked zone comes first, then the agent's, on every channel", () => {
  expect(read({ timezone: "Asia/Tokyo" }, { timezone: "Europe/London" })).toContain(
    "Wednesday, March 4, 2026 at 12:00 AM",
  );
  expect(read({}, { timezone: "Europe/London" }, { channel: "chat" })).toContain("3:00 PM (Europe/London)");
});
test.each(["Mars/Olympus", "local"])(
  "%s is no zone, and the agent is told so with its own time",
  (timezone) => expect(read({ timezone })).toMatch(/not an IANA time zone.*10:00 AM/),
);
