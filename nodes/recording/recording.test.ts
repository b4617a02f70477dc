import { expect, test } from "vitest";
import { fixed, contextOf, ScriptedCall, step } from "../scripted-call.testing.ts";
import { callWithTools, tool, toolNames, whyWithheld } from "../tool-call.testing.ts";

const flow = () =>
  contextOf([
    step("stop", "stop-recording", {}, { done: "secret" }),
    step("secret", "say", { line: fixed("Off") }, { next: "resume" }),
    step("resume", "resume-recording", {}, { done: "bye" }),
    step("bye", "end", { line: fixed("On") }),
  ]);
const unrecorded = (call) => call.entries("said").flatMap((entry) => (entry.unrecorded ? [entry.text] : []));

test("one switch gives both tools, on the phone only", () => {
  expect(toolNames(callWithTools([tool("recording")]))).toEqual(["pause_recording", "resume_recording"]);
  expect(whyWithheld(callWithTools([tool("recording")], { channel: "chat" }))).toEqual(["Phone only"]);
});
test("the trace shows what was said between the two tools", () => {
  const call = callWithTools([tool("recording")])
    .useTool("pause_recording")
    .outcome("done")
    .say("My card is…");
  expect(unrecorded(call.useTool("resume_recording").outcome("done").say("Thanks"))).toEqual(["My card is…"]);
});
test("a pause that fails says that the call is still recorded", () => {
  const call = callWithTools([tool("recording")])
    .useTool("pause_recording")
    .outcome("failed");
  expect([call.result, call.state.context.recording]).toEqual([
    expect.stringContaining("still being recorded"),
    true,
  ]);
});
test("resuming what was never paused changes nothing", () =>
  expect(callWithTools([tool("recording")]).useTool("resume_recording").result).toBe(
    "Recording was already on.",
  ));
test("the steps succeed by themselves in Quick preview", () =>
  expect(unrecorded(new ScriptedCall(flow(), { mode: "preview" }))).toEqual(["Off"]));
test("a failed Stop never leads on to the private part, and a failed Resume goes on", () => {
  expect(new ScriptedCall(flow()).outcome("failed").spoken).toEqual([]);
  expect(unrecorded(new ScriptedCall(flow()).outcome("done").outcome("failed"))).toEqual(["Off", "On"]);
});
test("a chat passes through the steps", () =>
  expect(new ScriptedCall(flow(), { channel: "chat" }).spoken).toEqual(["Off", "On"]));
