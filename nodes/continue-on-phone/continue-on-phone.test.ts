import { expect, test } from "vitest";
import { problemsOf, ScriptedCall } from "../scripted-call.testing.ts";
import { callWithTools, contextWithTools, tool, toolOutcome, whyWithheld } from "../tool-call.testing.ts";

const chat = (config = {}, settings = {}, agent = {}) =>
  new ScriptedCall(contextWithTools([tool("continue-on-phone", config)], { settings }, agent), {
    channel: "chat",
  });
const ring = (call, phone_number = "+14155550132") => call.useTool("continue_on_phone", { phone_number });

test("it is chat only", () =>
  expect(whyWithheld(callWithTools([tool("continue-on-phone")]))).toEqual(["Chat only"]));
test("it falls back to the current agent, its number and its latest version", () =>
  expect(ring(chat()).request.payload).toMatchObject({
    to: "+14155550132",
    agent: "desk",
    from: null,
    version: null,
  }));
test("a chosen agent, number and version are passed on", () => {
  const config = { agent: "second", from: "+14155550100", version: 3 };
  expect(ring(chat(config)).request.payload).toMatchObject(config);
});
test("a version needs an agent", () => {
  expect(problemsOf(chat({ version: 3 }).program.ctx)).toContain("version-needs-agent@desk");
  expect(ring(chat({ version: 3 })).request.payload.version).toBeNull();
});
test.each(["+442079460132", "+18765550132", "+14165550132", "555", "soon"])(
  "%s is not a number in the project's own country",
  (number) => expect(toolOutcome(ring(chat(), number))).toBe("refused"),
);
test("allowed countries replace the project's own", () => {
  const call = () => chat({}, { allowedCountries: ["CA"] });
  expect([ring(call(), "+14165550132").request.service, toolOutcome(ring(call()))]).toEqual([
    "continue_on_phone",
    "refused",
  ]);
});
test("a chat gets one call, across messages and hand-offs, and an unconfirmed one counts", () => {
  expect(ring(ring(chat()).outcome("calling").choose("pass")).result).toContain("already had its one call");
  expect(ring(ring(chat()).wait()).result).toContain("already had its one call");
});
test("a call that was never placed can be tried again", () =>
  expect(ring(ring(chat()).outcome("failed")).request.type).toBe("outside"));
test("the agent who calls must take phone calls", () =>
  expect(ring(chat({}, {}, { channels: ["chat"] })).result).toContain(
    "desk is not published for phone calls",
  ));
