import type { Variables } from "../../../expression-lang/index.ts";
import type { CarryOver } from "../../document/project.ts";
import type { Party } from "../../call/request.ts";
import type { Leg } from "../../call/state.ts";
import { entriesOf, logLength, type EndReason, type Log } from "../../call/trace.ts";
import type { AgentProfile } from "../kind.ts";
import type { Call } from "./call.ts";

export function createLeg(id: number, party: Party, partyName: string, variables: Variables, log: Log): Leg {
  return {
    id,
    party,
    partyName,
    step: null,
    previousStep: null,
    agent: null,
    language: "",
    voice: "",
    variables,
    deferred: {},
    frames: [],
    speech: [],
    pending: null,
    subflows: [],
    interruptions: [],
    cooling: [],
    lastWaited: null,
    spokeEarly: false,
    earlyKeys: "",
    agentSpokeLast: false,
    sees: { from: logLength(log) },
    agentMemory: {},
    turnMemory: {},
  };
}

/** Holds the caller and makes a second leg the running one. */
export function openSecondLeg(call: Call, to: string, variables: Variables, seconds?: number): void {
  const { context, leg: held } = call;
  const leg = createLeg(
    ++context.legsOpened,
    "destination",
    to,
    { ...held.variables, ...variables },
    context.log,
  );
  context.held = held;
  context.leg = { ...leg, step: held.step, language: held.language, voice: held.voice };
  if (seconds !== undefined) call.leg.deadline = context.now + millisecondsOf(seconds);
  call.log({ type: "leg", to });
}

/** Ends the second leg with its timers and variables, and takes the caller off hold. */
export function closeSecondLeg(call: Call, reason: EndReason, detail?: string): void {
  const { context } = call;
  if (!context.held) return;
  call.log({ type: "ended", reason, detail });
  context.leg = { ...context.held };
  context.held = null;
  context.request = null;
}

/** Ends the caller's leg. A leg ends only once, so steps that follow a transfer do not change its reason. */
export function endCallerLeg(call: Call, reason: EndReason, detail?: string): void {
  const { context } = call;
  if (context.ending) return;
  context.ending = { reason, detail };
  call.log({ type: "ended", reason, detail }, context.held ?? context.leg);
}

/** At least 100 ms, so that a loop of timers always advances the clock. */
export function millisecondsOf(seconds: number): number {
  return Math.max(100, Math.round(seconds * 1000));
}

/** Gives the leg to an agent. `handOff` is set when another agent had it. */
export function giveCallTo(
  call: Call,
  agent: AgentProfile,
  handOff?: { carryOver: CarryOver; note?: string },
): void {
  const { context, leg } = call;
  if (handOff) {
    context.handOffs++;
    if (handOff.carryOver !== "everything") leg.sees = { from: carriedFrom(call), note: handOff.note };
    // The caller is now with this agent, so a later failure must not return to the first one's steps.
    leg.lastWaited &&= { step: agent.id, subflows: leg.subflows, conversing: true, interruptions: [] };
    leg.interruptions = [];
  }
  leg.agent = agent.id;
  leg.agentMemory = {};
  leg.language = agent.languages[0]?.language ?? "";
  leg.voice = agent.languages[0]?.voice || agent.voice;
  call.log({ type: "agent", agent: agent.id, name: agent.name, handOff: handOff !== undefined, ...handOff });
}

/**
 * The log position from which the receiving agent sees the conversation. On the phone that is the end; in a chat it
 * includes the visitor's last message, which the agent must answer.
 */
function carriedFrom({ context, leg }: Call): number {
  const end = logLength(context.log);
  if (context.setup.channel === "phone") return end;
  const index = entriesOf(context.log, leg.sees.from).findLastIndex(
    (entry) => entry.type === "said" && entry.who !== "agent",
  );
  return index < 0 ? end : leg.sees.from + index;
}

/** The running leg's transcript from log position `from`, one line per utterance. */
export function spokenTranscript({ context, leg }: Call, from = 0): string {
  return entriesOf(context.log, from)
    .flatMap((entry) =>
      entry.type === "said" && entry.leg === leg.id ? [`${entry.name}: ${entry.text}`] : [],
    )
    .join("\n");
}
