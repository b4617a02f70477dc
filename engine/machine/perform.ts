import type { Json } from "../../utils/json.ts";
import { afterSpeaking, endLeg, type Finish, type Move } from "../call/move.ts";
import { hideInQuestion } from "../call/private-digits.ts";
import type { Question } from "../call/request.ts";
import type { Frame } from "../call/state.ts";
import { logLength, type EndReason } from "../call/trace.ts";
import type { Call } from "../kinds/behaviour/call.ts";
import { closeSecondLeg, endCallerLeg, millisecondsOf, openSecondLeg } from "../kinds/behaviour/legs.ts";
import { firstPhase } from "../kinds/behaviour/phase.ts";
import { toolsInCall } from "../kinds/offered-tools.ts";
import { readArguments } from "../kinds/tool-arguments.ts";
import { boundaryOf } from "../kinds/traits.ts";
import type { CallEvent, Progress } from "./events.ts";
import { markWait, outcomeExit } from "./navigate.ts";
import { answerRunningPhase, enterRunningPhase, runningPhase } from "./phases.ts";

/** Carries out moves within one state, until the call waits for something or there is an event to raise. */
export function perform(call: Call, first: Progress): CallEvent | undefined {
  let progress = first;
  while (progress && "do" in progress) {
    const { leg } = call;
    const [line] = leg.speech;
    if (!line || (progress.do === "phase" && progress.atOnce)) {
      progress = apply(call, progress);
      continue;
    }
    leg.pending = progress;
    // A transfer agent that has decided finishes speaking first, whatever the briefing's timer says.
    if (progress.do === "end") leg.deadline = undefined;
    return ask(call, line);
  }
  return progress;
}

function updateTopFrame({ leg }: Call, change: Partial<Frame>): void {
  leg.frames = leg.frames.with(-1, { ...(leg.frames.at(-1) as Frame), ...change });
}

function apply(call: Call, move: Move): Progress {
  const inTool = call.leg.frames.at(-1)?.tool !== undefined;
  switch (move.do) {
    case "wait":
      updateTopFrame(call, { data: move.data });
      return waitFor(call, move.question, move.seconds);
    case "phase":
      return inTool
        ? moveTool(call, move.phase, move.data)
        : { type: `phase.${move.phase}`, data: move.data };
    case "finish":
      return inTool ? finishTool(call, move) : finishStep(call, move);
    case "take": {
      const { holder, exit, why, arrival } = move;
      call.leg.frames = call.leg.frames.slice(0, 1);
      return holder ? { type: "toolExit", holder, exit, arrival } : { type: "exit", exit, why, arrival };
    }
    case "decide":
      return { type: "decide", routing: move.routing, passed: move.passed, asked: move.asked };
    case "choose":
      return { type: "choose", condition: move.condition, routing: move.routing };
    case "use-tool":
      return startTool(call, move.name, move.arguments);
    case "call-subflow":
      return { type: "callSubflow" };
    case "return":
      return { type: "return" };
    case "brief":
      openSecondLeg(call, move.to, move.variables, move.seconds);
      if ("exit" in move.opening) return { do: "take", exit: move.opening.exit };
      call.say(move.opening.line, { voiceInterrupts: false });
      return endLeg("transfer_bridged");
    case "end":
      return endRunningLeg(call, move.reason, move.detail);
  }
}

function finishStep(call: Call, { outcome, failure, message }: Finish): CallEvent {
  if (outcomeExit(call, outcome)) call.notify({ type: "outcome", exit: outcome });
  return { type: "exit", exit: outcome, failure, message };
}

export function endCall(call: Call, reason: EndReason, detail?: string): CallEvent {
  endCallerLeg(call, reason, detail);
  call.context.request = null;
  return { type: "endCall" };
}

export function endRunningLeg(call: Call, reason: EndReason, detail?: string): CallEvent {
  if (!call.context.held) return endCall(call, reason, detail);
  closeSecondLeg(call, reason, detail);
  return { type: "endBriefing", reason };
}

function ask(call: Call, question: Question, seconds?: number): undefined {
  const { context, leg } = call;
  // Words said before a line began cannot be the reply to it.
  if (question.type === "speech") leg.spokeEarly = false;
  context.request = {
    ...hideInQuestion(question, context.privateDigits),
    id: ++context.requestsMade,
    step: leg.step ?? "",
    party: leg.party,
    deadline: seconds === undefined ? undefined : context.now + millisecondsOf(seconds),
  };
  return undefined;
}

function waitFor(call: Call, question: Question, seconds: number | undefined): Progress {
  const { context, leg } = call;
  if (question.type === "outside")
    return ask(call, question, seconds ?? call.project.settings.toolTimeoutSeconds);
  if (question.type !== "listen") return ask(call, question, seconds);
  if (call.agentHasLeft) return endLeg("call_transfer");

  if (boundaryOf(call.projectContext, call.plan.step(leg.step ?? "")) !== "start") markWait(call);
  context.unwaited = { steps: 0, from: logLength(context.log) };
  const { earlyKeys: digits, spokeEarly } = leg;
  leg.earlyKeys = "";
  leg.spokeEarly = false;
  if (digits !== "") return answerRunningPhase(call, { digits });
  return spokeEarly && !question.keypad ? answerRunningPhase(call) : ask(call, question, seconds);
}

// A tool runs inside its step's `usingTool` state, on a frame of its own. An agent's tools are offered at
// every step that it talks in, so states for their phases would multiply the size of the statechart.

function startTool(call: Call, name: string, given: Json): Move {
  const { leg } = call;
  call.log({ type: "tool", name, arguments: given, by: call.by });
  // A failed transfer comes back here even if the agent called it before anyone had spoken.
  markWait(call);
  const offered = toolsInCall(call).offered.find((tool) => tool.name === name);
  const kind = offered && call.projectContext.catalog.kinds.get(offered.kind);
  const read = offered && readArguments(offered, given);
  if (!offered || !kind || !read?.ok) {
    const message = read?.ok === false ? read.message : `There is no tool named ${name} here.`;
    call.log({ type: "result", name, outcome: "refused", message });
    return answerRunningPhase(call);
  }
  const { holder, attachment, ownName } = offered;
  const tool = {
    kind: kind.kind,
    holder,
    attachment: attachment.id,
    name: ownName,
    calledAs: name,
    arguments: read.value,
  };
  leg.frames = [...leg.frames, { tool, phase: "" }];
  call.say(attachment.sayWhileRunning ?? "");
  return afterSpeaking(firstPhase(kind.behaviour));
}

function moveTool(call: Call, phase: string, data: Json | undefined): Move {
  const from = call.leg.frames.at(-1)?.phase;
  if (from && !runningPhase(call).phase.next?.includes(phase))
    throw new Error(`The phase "${from}" does not declare a move to "${phase}".`);
  updateTopFrame(call, { phase, data });
  return enterRunningPhase(call);
}

function finishTool(call: Call, { outcome, message = "Done.", quiet }: Finish): Move {
  const { leg } = call;
  call.log({ type: "result", name: leg.frames.at(-1)?.tool?.calledAs ?? "", outcome, message });
  leg.frames = leg.frames.slice(0, -1);
  return answerRunningPhase(call, { outcome, quiet });
}
