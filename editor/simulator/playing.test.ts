import { beforeEach, expect, test, vi } from "vitest";
import { replay } from "../../engine/run/recording.ts";
import { traceOf } from "../../engine/run/run.ts";
import { fixed, contextOf, step, words } from "../../nodes/scripted-call.testing.ts";
import { completeSetup } from "../run/setup.ts";
import { lastRows } from "./transcript/rows.ts";
import { currentBehaviour, edit, openDocument } from "../state/document.ts";
import {
  answer,
  claimRequests,
  currentCall,
  followFlow,
  give,
  goToTurn,
  playAgain,
  playCall,
  playRecording,
  reword,
  showBranch,
  shownBranch,
  shownSnapshot,
  stepBack,
  stepForward,
  useRun,
} from "../run/store.ts";

vi.mock("../browser/preferences.ts", () => ({ readPreference: () => undefined }));

const flow = (exits = ["bill", "bye"], before: Parameters<typeof contextOf>[0] = []) =>
  contextOf([
    ...before,
    step("agent", "agent", {}, { bill: "billing", bye: "end" }, { conditions: exits.map((id) => words(id)) }),
    step(
      "billing",
      "conversation",
      { collect: [{ variable: "amount", type: "number" }] },
      { paid: "end" },
      { conditions: [words("paid")] },
    ),
    step("end", "end"),
  ]).project;

const pick = (choice?: string) => give({ type: "say", party: "caller", text: "Hi" }, "reviewer", { choice });
const call = () => currentCall()!;
const place = () => call().state.context.leg.step;
const turn = () => shownSnapshot(useRun.getState())!.turn;

beforeEach(() => {
  claimRequests(undefined);
  openDocument(flow());
  playCall();
});

test("picking an exit is one turn, and waits for any values that come before the choice", () => {
  pick("bill");
  expect([place(), turn()]).toEqual(["billing", 1]);
  pick("paid");
  expect(call().state.context.request?.type).toBe("extract");
  answer({ values: { amount: 5 } });
  expect(call().state.context.ending?.reason).toBe("agent_hangup");
});

test("stepping back and forward shows the very states that were kept", () => {
  const first = call().state;
  pick("bill");
  const second = call().state;
  stepBack();
  expect(call().state).toBe(first);
  stepForward();
  expect(call().state).toBe(second);
});

test("a different answer starts a branch, and one given before returns to its branch", () => {
  pick("bill");
  stepBack();
  pick("bye");
  stepBack();
  pick("bill");
  expect(useRun.getState()).toMatchObject({ shown: 0, branches: { length: 2 } });
  showBranch(1);
  expect(place()).toBe("end");
});

test("rewording a placeholder keeps the rest of the call, which still replays alike", () => {
  pick("bill");
  reword(1, "Good morning.");
  const { program, state } = call();
  expect(traceOf(state).find(({ type }) => type === "said")).toMatchObject({
    text: "Good morning.",
    by: "reviewer",
  });
  expect([place(), turn()]).toEqual(["billing", 1]);
  expect(traceOf(replay(program, call()))).toEqual(traceOf(state));
});

test("an edit that adds a line keeps every answer, and one that takes an exit away says what was kept", () => {
  pick("bill");
  pick("paid");
  edit("Add", () => flow(undefined, [step("hello", "say", { line: fixed("Hello") }, { next: "agent" })]));
  followFlow();
  expect([place(), turn(), useRun.getState().notice]).toEqual(["billing", 2, undefined]);
  edit("Remove", () => flow(["bye"]));
  followFlow();
  expect(place()).toBe("agent");
  expect(useRun.getState().notice).toContain("Kept 1 of your 2 answers");
});

test("an edit that takes away the last choice is not passed over in silence", () => {
  pick("bill");
  edit("Remove", () => flow(["bye"]));
  followFlow();
  expect(useRun.getState().notice).toContain("goes differently");
});

test("a recording opens at any input, plays again as it was set up, and says when it does not fit", () => {
  pick("bill");
  const recorded = { ...call(), setup: { ...call().setup, direction: "outbound" as const } };
  playRecording(recorded, { atInput: 2 });
  expect(call().inputs).toEqual(recorded.inputs.slice(0, 2));
  playAgain();
  expect(call().setup.direction).toBe("outbound");
  openDocument(flow(["bye"]));
  playRecording(recorded);
  expect(useRun.getState().notice).toContain("do not fit");
});

test("a claimed request waits for its model, whose answers are no turns of the reviewer's", () => {
  claimRequests((request) => request.type === "speech" || request.type === "choice");
  playCall();
  answer({ text: "Hello." }, "model");
  pick("bye");
  answer({ choice: "bill" }, "model");
  expect([place(), turn()]).toEqual(["billing", 1]);
});

test("a long call shares one path, and its transcript is a window", () => {
  for (let count = 0; count < 200; count++) pick();
  const { snapshots } = shownBranch(useRun.getState())!;
  expect(new Set(snapshots.map(({ path }) => path)).size).toBe(1);
  expect(lastRows(snapshots, snapshots.length - 1, 30)).toMatchObject({ more: true, rows: { length: 30 } });
  goToTurn(77);
  expect([turn(), call().state.context.request?.type]).toEqual([77, "listen"]);
});

test("a call begins on a weekday morning in the project's zone, and Quick preview has no caller number", () => {
  const ctx = {
    ...currentBehaviour(),
    project: contextOf([], { settings: { timezone: "Asia/Tokyo" } }).project,
  };
  const setup = completeSetup(ctx, { mode: "preview" }, new Date("2026-03-06T20:00:00Z"));
  expect(setup).toMatchObject({ startedAt: "2026-03-09T01:00:00.000Z", callerNumber: undefined });
});

test("a long call follows an edit between frames, and keeps an answer that is given meanwhile", async () => {
  for (let count = 0; count < 150; count++) pick(undefined);
  edit("Add", () => flow(undefined, [step("hello", "say", { line: fixed("Hello") }, { next: "agent" })]));
  followFlow();
  expect(call().program.ctx).not.toBe(currentBehaviour());
  pick("bill");
  await vi.waitFor(() => expect(call().program.ctx).toBe(currentBehaviour()), 60_000);
  expect([place(), turn(), useRun.getState().notice]).toEqual(["billing", 151, undefined]);
});
