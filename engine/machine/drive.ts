import type { Variables } from "../../expression-lang/index.ts";
import type { Json } from "../../utils/json.ts";
import { configOf, kindOf } from "../kinds/catalog.ts";
import { boundaryOf } from "../kinds/traits.ts";
import { readArguments } from "../kinds/tool-arguments.ts";
import type { Call } from "../kinds/behaviour/call.ts";
import { converse } from "../kinds/behaviour/converse.ts";
import { closeSecondLeg, endCallerLeg, millisecondsOf, openSecondLeg } from "../kinds/behaviour/legs.ts";
import { endLeg, type Finish, type Move, type Reply } from "../kinds/behaviour/move.ts";
import {
  callSubflow,
  finishStep,
  goBack,
  interrupt,
  jump,
  markWait,
  returnFromSubflow,
  take,
  type Signal,
} from "./navigate.ts";
import { hideInQuestion } from "../call/private-digits.ts";
import type { Question } from "../call/request.ts";
import type { Frame } from "../call/state.ts";
import { toolsInCall } from "../kinds/offered-tools.ts";
import { logLength, type EndReason } from "../call/trace.ts";

/** The next move, a signal for the machine, or nothing when the call now waits. */
export type Progress = Move | Signal | undefined;

/** Makes moves within one step until the call waits for something or leaves the step. */
export function drive(call: Call, first: Progress): Signal | undefined {
  let progress = first;
  while (progress && "do" in progress) {
    const { leg } = call;
    const [line] = leg.speech;
    if (!line) {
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

/** Runs the phase that the top frame stands at. */
export function runPhase(call: Call, answer: Reply = {}): Move {
  const { catalog } = call.projectContext;
  const { tool, conversing, phase, keep: kept } = call.leg.frames.at(-1) as Frame;
  const step = call.plan.step(tool?.holder ?? call.leg.step ?? "");
  const kind = (tool && catalog.kinds.get(tool.kind)) ?? kindOf(catalog, step);
  const holder = tool ? (step.tools?.find(({ id }) => id === tool.attachment) ?? { config: {} }) : step;
  const run = (conversing ? converse : kind.behaviour)[phase];
  if (!run) throw new Error(`${kind.label} has no phase "${phase}".`);
  return run(call, { config: configOf(kind, holder), step, tool, answer, kept });
}

function moveTo(call: Call, phase: string, keep: Json | undefined): void {
  const { frames } = call.leg;
  call.leg.frames = frames.with(-1, Object.assign({}, frames.at(-1), { phase, keep }));
}

function apply(call: Call, move: Move): Progress {
  const { leg } = call;
  switch (move.do) {
    case "wait":
      moveTo(call, move.phase, move.keep);
      return waitFor(call, move.question, move.seconds);
    case "continue":
      moveTo(call, move.phase, move.keep);
      return runPhase(call);
    case "converse":
      if (move.from !== "route" && call.agentHasLeft) return { to: "end" };
      leg.frames = [{ conversing: true, phase: move.from === "open" ? "start" : move.from }];
      return runPhase(call);
    case "use-tool":
      moveTo(call, move.phase, move.keep);
      return useTool(call, move.name, move.arguments);
    case "finish":
      return leg.frames.at(-1)?.tool ? finishTool(call, move) : finishStep(call, move);
    case "take":
      return take(call, move);
    case "jump":
      return jump(call, move.step, "Hand-off", move.why, move.arrival);
    case "interrupt":
      return interrupt(call, move.step, move.why);
    case "go-back":
      return goBack(call, leg.step ?? "", move.exit, move.why);
    case "call-subflow":
      return callSubflow(call);
    case "return":
      return returnFromSubflow(call);
    case "brief":
      moveTo(call, move.phase, move.keep);
      openSecondLeg(call, move.to, move.variables as Variables, move.seconds);
      if ("exit" in move.opening) return { do: "take", exit: move.opening.exit };
      call.say(move.opening.line, { voiceInterrupts: false });
      return endLeg("transfer_bridged");
    case "end":
      return endRunningLeg(call, move.reason, move.detail);
  }
}

export function endRunningLeg(call: Call, reason: EndReason, detail?: string): Progress {
  if (!call.context.held) {
    endCallerLeg(call, reason, detail);
    return { to: "end" };
  }
  const leftTheTransfer = call.leg.previousStep !== null;
  closeSecondLeg(call, reason, detail);
  return leftTheTransfer ? { to: "transfer", reason } : runPhase(call, { outcome: reason });
}

function ask(call: Call, question: Question, seconds?: number): undefined {
  const { context, leg } = call;
  // Words said before a line began cannot be the reply to it.
  if (question.type === "speech") leg.spokeEarly = false;
  const deadline = seconds === undefined ? undefined : context.now + millisecondsOf(seconds);
  context.request = Object.assign({}, hideInQuestion(question, context.privateDigits), {
    id: ++context.requestsMade,
    step: leg.step ?? "",
    party: leg.party,
    deadline,
  });
  return undefined;
}

function waitFor(call: Call, question: Question, seconds: number | undefined): Progress {
  const { context, leg } = call;
  if (question.type === "outside")
    return ask(call, question, seconds ?? call.project.settings.toolTimeoutSeconds);
  if (question.type !== "listen") return ask(call, question, seconds);
  if (call.agentHasLeft) return { to: "end" };

  if (boundaryOf(call.projectContext, call.plan.step(leg.step ?? "")) !== "start") markWait(call);
  context.unwaited = { steps: 0, from: logLength(context.log) };
  const { earlyKeys: digits, spokeEarly } = leg;
  leg.earlyKeys = "";
  leg.spokeEarly = false;
  if (digits !== "") return runPhase(call, { digits });
  return spokeEarly && !question.keypad ? runPhase(call) : ask(call, question, seconds);
}

function useTool(call: Call, name: string, given: Json): Progress {
  const { leg } = call;
  call.log({ type: "tool", name, arguments: given, by: call.by });
  // A failed transfer comes back here even if the agent called it before anyone had spoken.
  markWait(call);
  const tool = toolsInCall(call).offered.find((offered) => offered.name === name);
  const read = tool && readArguments(tool, given);
  if (!tool || !read?.ok) {
    const message = read?.ok === false ? read.message : `There is no tool named ${name} here.`;
    call.log({ type: "result", name, outcome: "refused", message });
    return runPhase(call);
  }
  const { kind, holder, attachment, ownName } = tool;
  const running = {
    kind,
    holder,
    attachment: attachment.id,
    name: ownName,
    calledAs: name,
    arguments: read.value,
  };
  leg.frames = [...leg.frames, { tool: running, phase: "start" }];
  call.say(attachment.sayWhileRunning ?? "");
  return { do: "continue", phase: "start" };
}

function finishTool(call: Call, { outcome, message = "Done.", quiet }: Finish): Move {
  const { leg } = call;
  call.log({ type: "result", name: leg.frames.at(-1)?.tool?.calledAs ?? "", outcome, message });
  leg.frames = leg.frames.slice(0, -1);
  return runPhase(call, { outcome, quiet });
}
