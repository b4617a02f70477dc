import type { Value, Variables } from "../../expression-lang/index.ts";
import type { Json } from "../../utils/json.ts";
import type { Channel, Direction } from "../../engine/document/project.ts";
import type { Program } from "../../engine/machine/program.ts";
import type { Party } from "../../engine/call/request.ts";
import { traceOf } from "../../engine/run/run.ts";
import type { CallState } from "../../engine/call/state.ts";
import type { EndReason, Entry } from "../../engine/call/trace.ts";
import type { AnswerOptions } from "../answer-request.ts";
import { runAfterCall } from "../use-item.ts";
import { recordedPart } from "./unrecorded.ts";

export interface Turn {
  /** Milliseconds since the call began. */
  at: number;
  who: "agent" | Party;
  /** Speech, or the keypad keys that were pressed. */
  text: string;
  /** Who spoke. */
  name?: string;
  keys?: true;
  interrupted?: boolean;
}

/** The record of one conversation: the caller's, or a briefing. */
export interface LegLog {
  callId: string;
  /** Its first agent, whatever hand-offs followed. */
  agent: string | null;
  agents: string[];
  ending: { reason: EndReason; detail?: string } | null;
  transcript: Turn[];
  /** The last value of each variable that it set. */
  extracted: Variables;
}

export interface CallLog extends LegLog {
  project: string;
  revision: string;
  channel: Channel;
  direction: Direction;
  callerNumber: string | null;
  agentNumber: string | null;
  startedAt: string;
  durationMs: number;
  /** Variables that are left out of `extracted`, because they were set while recording was paused. */
  withheld: string[];
  briefings: (LegLog & { to: string })[];
  afterCall: { skill: string; result?: Json; error?: string }[];
  trace: Entry[];
}

function turnOf(entry: Entry): Turn[] {
  if (entry.type === "keys") return [{ at: entry.at, who: entry.who, text: entry.digits, keys: true }];
  if (entry.type !== "said") return [];
  const { at, who, name, text, interrupted } = entry;
  return [{ at, who, name, text, ...(interrupted && { interrupted }) }];
}

function legLog(callId: string, entries: Entry[], withheld: string[] = []): LegLog {
  const agents = entries.flatMap((entry) => (entry.type === "agent" ? [entry.name] : []));
  const ended = entries.find((entry) => entry.type === "ended");
  const extracted = entries.flatMap((entry): [string, Value][] =>
    entry.type === "variable" && !withheld.includes(entry.name) ? [[entry.name, entry.value]] : [],
  );
  return {
    callId,
    agent: agents[0] ?? null,
    agents,
    ending: ended ? { reason: ended.reason, detail: ended.detail } : null,
    transcript: entries.flatMap(turnOf),
    extracted: Object.fromEntries(extracted),
  };
}

/** Runs a finished call's after-call skills, and writes its log. */
export async function callLog(
  { program, revision, keepUnrecorded }: { program: Program; revision: string; keepUnrecorded: boolean },
  finished: CallState,
  options: AnswerOptions,
): Promise<CallLog> {
  const { state, withheld } = keepUnrecorded ? { state: finished, withheld: [] } : recordedPart(finished);
  const { setup, now } = state.context;
  const { callId = "", channel, direction, callerNumber = null, agentNumber = null, startedAt } = setup;
  const trace = traceOf(state);
  const onLeg = (leg: number): Entry[] => trace.filter((entry) => entry.leg === leg);
  const skills = await runAfterCall(program, state, options);
  return {
    ...legLog(callId, onLeg(0), withheld),
    project: program.ctx.project.name,
    revision,
    channel,
    direction,
    callerNumber,
    agentNumber,
    startedAt,
    durationMs: now,
    withheld,
    briefings: trace.flatMap((entry) =>
      entry.type === "leg"
        ? [{ ...legLog(`${callId}-leg-${entry.leg}`, onLeg(entry.leg)), to: entry.to }]
        : [],
    ),
    afterCall: skills.map(({ name: skill, answer: { data: result, error } }) =>
      error === undefined ? { skill, result } : { skill, error },
    ),
    trace,
  };
}
