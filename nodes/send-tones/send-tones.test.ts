import { expect, test } from "vitest";
import { problemsOf, contextOf, ScriptedCall, step } from "../scripted-call.testing.ts";
import { callWithTools, tool } from "../tool-call.testing.ts";

const flow = (config) =>
  contextOf(
    [
      step("desk", "agent", { goesStraightOn: true }, { next: "tones" }),
      step("tones", "send-tones", config, { otherwise: "next", failed: "failed" }),
      step("next", "end"),
      step("failed", "end"),
    ],
    { variables: [{ name: "extension", initial: "12-34" }] },
  );

test("a step sends its keys after a second, and goes on", () => {
  const call = new ScriptedCall(flow({ digits: "{{extension}} #" }));
  expect(call.request).toMatchObject({
    service: "send_tones",
    payload: { digits: "1234#", delaySeconds: 1 },
  });
  expect(call.outcome("sent").step).toBe("next");
});
test("a failure, a timeout and a chat take the Failed exit", () => {
  const call = (setup) => new ScriptedCall(flow({ digits: "1" }), setup);
  expect([call().outcome("failed").step, call().wait().step, call({ channel: "chat" }).step]).toEqual([
    "failed",
    "failed",
    "failed",
  ]);
});
test("the agent may choose the keys, or none", () => {
  const call = () => new ScriptedCall(flow({ source: "model", instruction: "Reach sales" }));
  expect(call().answer({ values: { digits: 2 } }).request.payload.digits).toBe("2");
  expect(call().answer({ values: {} }).step).toBe("next");
});
test("keys that no phone has are an error, and so is a delay over 5 s", () => {
  expect(problemsOf(flow({ digits: "one" }))).toEqual(["bad-format@tones"]);
  expect(problemsOf(flow({ digits: "{{extension}}", delaySeconds: 6 }))).toEqual(["out-of-range@tones"]);
});
test("after the tool the agent listens to the menu, and wrong keys get a sentence", () => {
  const call = callWithTools([tool("send-tones")])
    .useTool("press_digit", { digits: "1" })
    .outcome("sent");
  expect([call.request.type, call.spoken]).toEqual(["listen", ["Hello"]]);
  expect(call.useTool("press_digit", { digits: "sales" }).result).toMatch(/^No tones were sent/);
});
