import { expect, test } from "vitest";
import { fixed, contextOf, ScriptedCall, step } from "../scripted-call.testing.ts";
import { callWithTools, tool, whyWithheld } from "../tool-call.testing.ts";

const MESSAGE = { action: "message", message: fixed("Call us back.") };
const OUTBOUND = { direction: "outbound" };
const flow = (config = {}, links = {}) =>
  contextOf([
    step("who", "voicemail", config, { person: "talk", ...links }),
    step("talk", "end"),
    step("after", "end"),
  ]);

test("the tool is offered on outbound phone calls only", () => {
  const on = (setup) => whyWithheld(callWithTools([tool("voicemail")], setup));
  expect([on(OUTBOUND), on({}), on({ ...OUTBOUND, channel: "chat" })]).toEqual([
    [],
    ["Outbound calls only"],
    ["Phone only"],
  ]);
});
test("the tool hangs up, after any message", () => {
  const reach = (config) =>
    callWithTools([tool("voicemail", config)], OUTBOUND).useTool("voicemail_detected");
  expect(reach({})).toMatchObject({ spoken: ["Hello"], endings: ["0:voicemail_reached"] });
  expect(reach(MESSAGE)).toMatchObject({
    spoken: ["Hello", "Call us back."],
    endings: ["0:voicemail_reached"],
  });
});
test("the step leaves its whole message, then hangs up or follows its link", () => {
  const call = new ScriptedCall(flow(MESSAGE), OUTBOUND, false).outcome("voicemail").say("Beep");
  expect(call.request.text).toBe("Call us back.");
  expect(call.answer().endings).toEqual(["0:voicemail_reached"]);
  expect(new ScriptedCall(flow({}, { voicemail: "after" }), OUTBOUND).outcome("voicemail").step).toBe(
    "after",
  );
});
test("when in doubt, and on an inbound call, it is a person", () => {
  const call = () => new ScriptedCall(flow(), OUTBOUND);
  expect([call().outcome("unsure").step, call().wait().step, new ScriptedCall(flow()).step]).toEqual([
    "talk",
    "talk",
    "talk",
  ]);
});
