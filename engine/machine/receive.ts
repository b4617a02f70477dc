import type { Answer, Input, OutsideRequest, Party, Request, SpeechRequest } from "../call/request.ts";
import type { Leg } from "../call/state.ts";
import type { Call } from "../kinds/behaviour/call.ts";
import { keysInterruptAgent } from "../kinds/offered-tools.ts";
import type { Progress } from "./events.ts";
import { endCall, endRunningLeg } from "./perform.ts";
import { answerRunningPhase } from "./phases.ts";

// What each input from outside does to a call.

export function receive(call: Call, input: Input): Progress {
  const { context } = call;
  const { request } = context;
  context.now = Math.max(context.now, input.at);
  context.by = input.by;
  if (!request) return undefined;
  switch (input.type) {
    case "answer":
      return input.request === request.id ? answered(call, request, input.answer) : undefined;
    case "say":
      return heard(call, request, input.party, input.text, input.written);
    case "keys":
      return pressed(call, request, input.party, input.digits.replace(/[^0-9*#A-D]/g, ""), input.written);
    case "hangup":
      return hungUp(call, request, input.party, input.written);
    case "time":
      return input.speaking === request.party ? waitForWords(call, request) : undefined;
  }
}

/** Long enough for a sentence that has just ended to be transcribed. */
const WORDS_MILLISECONDS = 3000;

function waitForWords({ context }: Call, request: Request): undefined {
  if (request.type !== "listen" || request.keypad || request.deadline === undefined) return;
  context.request = { ...request, deadline: Math.max(request.deadline, context.now + WORDS_MILLISECONDS) };
}

function answered(call: Call, request: Request, answer: Answer): Progress {
  if (request.type === "listen") return undefined;
  if (request.type === "speech") {
    if (answer.text || !(request.mayUseTools && answer.tool !== undefined))
      logSpeech(call, request, answer, false);
    return speechOver(call, answer);
  }
  call.context.request = null;
  return answerRunningPhase(call, request.type === "outside" ? outsideAnswer(call, request, answer) : answer);
}

/** An answer that names only its outcome gets that outcome's sample, except on a live call. */
function outsideAnswer(call: Call, request: OutsideRequest, answer: Answer): Answer {
  const { service, question } = request;
  const known = request.outcomes.find(({ id }) => id === answer.outcome);
  const label = known?.label ?? answer.error ?? "An answer that was not understood";
  call.log({ type: "outside", service, question, outcome: known?.id ?? "error", label, by: call.by });
  if (!known) return { error: label };
  return answer.data === undefined && call.by !== "live" ? { ...answer, data: known.data } : answer;
}

function logSpeech(call: Call, request: SpeechRequest, answer: Answer, interrupted: boolean): void {
  const written = request.prompt !== undefined;
  if (written && answer.error !== undefined)
    return call.note("model-failed", `The agent could not speak: ${answer.error}`);
  const speaker = call.agent ?? call.plan.agent(call.context.held?.agent ?? "");
  const spokenIn = speaker?.languages.find(
    ({ language }) => language.toLowerCase() === answer.language?.toLowerCase(),
  );
  if (spokenIn && call.setup.channel === "phone") call.switchLanguage(spokenIn.language);
  const own = written ? answer.text : undefined;
  call.log({
    type: "said",
    who: "agent",
    name: speaker?.name ?? "System",
    text: own ?? request.text,
    placeholder: written && own === undefined ? true : undefined,
    interrupted: interrupted || undefined,
    by: own === undefined ? undefined : call.by,
  });
  call.leg.agentSpokeLast = true;
}

function speechOver(call: Call, answer: Answer): Progress {
  const { leg, context } = call;
  const { pending } = leg;
  context.request = null;
  if (!pending) return answerRunningPhase(call, answer);
  leg.speech = leg.speech.slice(1);
  leg.pending = null;
  return pending;
}

function legOf({ context }: Call, party: Party): Leg | undefined {
  if (context.ending) return undefined;
  return [context.leg, context.held].find((leg) => leg?.party === party) ?? undefined;
}

function heard(call: Call, request: Request, party: Party, text: string, written?: string): Progress {
  const leg = legOf(call, party);
  if (!leg) return undefined;
  const running = leg === call.leg;
  const cuts =
    running && request.type === "speech" && (request.voiceInterrupts ?? call.agent?.interruptible ?? false);
  if (cuts) cutSpeech(call, request, written);
  call.log({ type: "said", who: party, name: leg.partyName, text, by: call.by }, leg);
  if (!running) return undefined;
  leg.turnMemory = {};
  leg.agentSpokeLast = false;
  if (request.type !== "listen") {
    leg.spokeEarly = true;
    return cuts ? speechOver(call, {}) : undefined;
  }
  if (request.keypad) return undefined;
  call.context.request = null;
  return answerRunningPhase(call, { text });
}

function pressed(call: Call, request: Request, party: Party, keys: string, written?: string): Progress {
  const leg = legOf(call, party);
  if (!leg || keys === "" || call.setup.channel !== "phone") return undefined;
  const digits = leg === call.leg ? withoutSpareKey(call, keys) : keys;
  if (digits === "") return undefined;
  const running = leg === call.leg;
  const cuts = running && request.type === "speech" && (request.keysInterrupt ?? keysInterruptAgent(call));
  if (cuts) cutSpeech(call, request, written);
  call.log({ type: "keys", who: party, digits, by: call.by }, leg);
  if (!running) return undefined;
  leg.agentSpokeLast = false;
  if (request.type !== "listen") {
    // Keys pressed while a phone rings or a tool runs answer nothing that is asked afterwards.
    if (request.type !== "outside") leg.earlyKeys += digits;
    return cuts ? speechOver(call, {}) : undefined;
  }
  call.context.request = null;
  return answerRunningPhase(call, { digits });
}

function withoutSpareKey({ leg, context }: Call, keys: string): string {
  const { spareKey } = leg;
  leg.spareKey = undefined;
  return spareKey && context.now <= spareKey.until && keys[0] === spareKey.key ? keys.slice(1) : keys;
}

export function cutSpeech(call: Call, request: Request | null, written?: string): void {
  if (request?.type === "speech" && written !== "") logSpeech(call, request, { text: written }, true);
}

function hungUp(call: Call, request: Request, party: Party, written?: string): Progress {
  if (!legOf(call, party)) return undefined;
  cutSpeech(call, request, written);
  if (party === "destination") return endRunningLeg(call, "destination_hangup");
  return endCall(call, "user_hangup");
}
