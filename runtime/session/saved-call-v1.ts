import { afterSpeaking, goTo, type Move } from "../../engine/call/move.ts";
import type { CallContext, CallState, Frame, Leg } from "../../engine/call/state.ts";
import { Call } from "../../engine/kinds/behaviour/call.ts";
import { afterOpening } from "../../engine/kinds/behaviour/conversation.ts";
import type { TurnProgress } from "../../engine/kinds/behaviour/decide.ts";
import { firstPhase } from "../../engine/kinds/behaviour/phase.ts";
import { kindOf } from "../../engine/kinds/catalog.ts";
import type { Program } from "../../engine/machine/program.ts";
import { stateValueOf } from "../../engine/machine/region.ts";
import type { Json, JsonObject } from "../../utils/json.ts";

// Version 1 had a state for each step alone, and named a phase after the answer that it waited for.

type OldFrame = Omit<Frame, "data"> & { conversing?: boolean; keep?: Json };
type OldMove = { do: string; phase?: string; from?: string; keep?: Json };
type OldLeg = Omit<Leg, "frames" | "pending"> & { frames: OldFrame[]; pending: OldMove | null };

/** By kind, the phases that are now other than its first. */
const PHASES: Record<string, Record<string, string>> = {
  conversing: {
    start: "opening",
    opened: "opening",
    reply: "speaking",
    listen: "listening",
    heard: "listening",
    collected: "collecting",
    ruleAnswered: "deciding",
    chosen: "choosing",
    toolDone: "usingTool",
    openingToolDone: "usingTool",
  },
  callbacks: { checked: "checking", booked: "booking" },
  keypad: { collect: "receivingKeys", pressed: "receivingKeys" },
  "send-text": { sent: "sending" },
  "send-tones": { sent: "sending" },
  transfer: {
    dial: "ringing",
    dialled: "ringing",
    briefed: "briefing",
    bridged: "bridging",
    leave: "leaving",
  },
  "update-state": { answered: "asking" },
  "use-tool": { answered: "running" },
};

/** The phases that speak before moving to these, whatever the frame says. */
const SPEAKING_BEFORE: Record<string, string> = {
  listening: "speaking",
  receivingKeys: "prompting",
  ringing: "announcing",
  leaving: "bridging",
};

function migrateLeg({ ctx, plan }: Program, context: CallContext, old: OldLeg): Leg {
  const step = plan.step(old.step ?? "");
  const phaseOf = ({ conversing, tool }: OldFrame, name: string): string => {
    const kind = (tool && ctx.catalog.kinds.get(tool.kind)) ?? kindOf(ctx.catalog, step);
    return PHASES[conversing ? "conversing" : kind.kind]?.[name] ?? firstPhase(kind.behaviour);
  };
  const frames = old.frames.map((frame): Frame => {
    const { tool, keep } = frame;
    const phase = phaseOf(frame, frame.phase);
    const use = { turn: keep as TurnProgress, opening: frame.phase === "openingToolDone" };
    return { tool, phase, data: phase === "usingTool" ? use : keep };
  });
  const top = old.frames.at(-1);
  const leg = { ...old, frames, pending: old.pending as Move | null };
  if (!old.pending || !top) return leg;

  const { phase: name, from, keep, ...rest } = old.pending;
  const at = (phase: string, pending: Move): Leg => ({
    ...leg,
    frames: frames.with(-1, { tool: top.tool, phase }),
    pending,
  });
  if (rest.do === "converse") {
    const call = new Call(plan, { ...context, leg });
    return { ...leg, pending: from === "spoken" ? afterOpening(call, step) : goTo("opening") };
  }
  if (name === undefined) return leg;
  const phase = phaseOf(top, name);
  if (rest.do === "wait") return at(phase, { ...(rest as JsonObject), data: keep } as Move);
  // What is left is a tool's "say while it runs", which comes before its first phase.
  const data = phase === "listening" ? { reminded: keep } : keep;
  return at(SPEAKING_BEFORE[phase] ?? "", afterSpeaking(phase, data));
}

export function migrateFromVersion1(program: Program, { context: old }: CallState): CallState {
  const migrate = (leg: unknown): Leg => migrateLeg(program, old, leg as OldLeg);
  const context = { ...old, leg: migrate(old.leg), held: old.held && migrate(old.held) };
  return { value: stateValueOf(program.plan, context), context };
}
