import type { JsonObject } from "../../utils/json.ts";
import { freeName } from "../../utils/unique-names.ts";
import { WeakCache } from "../../utils/weak-cache.ts";
import { findStep } from "../document/lookup.ts";
import type { Attachment, Channel, Direction, Step } from "../document/project.ts";
import type { Call } from "./behaviour/call.ts";
import type { CallPlan } from "./behaviour/plan.ts";
import { configOf, reservedToolNames } from "./catalog.ts";
import type { AgentProfile, ProjectContext, ToolContext, ToolSpec } from "./kind.ts";
import { attachedTools, type AttachedTool } from "./traits.ts";

export interface ToolSetting {
  agent: AgentProfile;
  /** The step that the agent is at, whose own tools join the agent's. */
  step?: Step;
  channel: Channel;
  direction: Direction;
  throughFlow: boolean;
  facts: JsonObject;
}

export interface OfferedTool extends ToolSpec {
  /** The name that the kind gave it. `name` differs when it was renamed to avoid a collision. */
  ownName: string;
  kind: string;
  /** The id of the step that holds the attachment. */
  holder: string;
  attachment: Attachment;
}

export interface WithheldTool {
  label: string;
  holder: string;
  attachment: Attachment;
  /** In a few words: "Phone only". */
  reason: string;
}

export interface ToolOffer {
  offered: OfferedTool[];
  withheld: WithheldTool[];
  /** What the offered tools add to the agent's prompt. */
  prompts: string[];
}

type Candidate = AttachedTool & { holder: Step };

const RANKS = { own: 0, time: 1, "built-in": 2 } as const;
const NO_CONFIG = {};

export function channelMark(channel: Channel): string {
  return channel === "phone" ? "Phone only" : "Chat only";
}

/** A transfer agent with no steps of its own works from its prompt and two tools. */
export function hasOwnSteps(agentStep: Step): boolean {
  return Object.keys(agentStep.links).some((exit) => exit !== "silence");
}

/** The one function that decides which tools an agent is offered, in a stable order, and why others are not. */
export function offeredTools(ctx: ProjectContext, setting: ToolSetting): ToolOffer {
  const offer: ToolOffer = { offered: [], withheld: [], prompts: [] };
  const agentStep = findStep(ctx.project, setting.agent.id);
  if (!agentStep) return offer;
  const attached = switchedOn(ctx, agentStep, setting.step);
  const { agent, channel, direction, throughFlow, facts } = setting;
  const attachments = attached.map(({ attachment }) => attachment);
  const base: ToolContext = {
    ...ctx,
    agent,
    channel,
    direction,
    throughFlow,
    facts,
    step: agentStep,
    attachments,
  };
  const briefingOnly = agent.isTransferAgent && !hasOwnSteps(agentStep);

  const candidates = [...attached, ...automaticTools(base, attached)];
  candidates.sort((a, b) => RANKS[a.tool.rank ?? "built-in"] - RANKS[b.tool.rank ?? "built-in"]);
  for (const { attachment, kind, tool, config, holder } of candidates) {
    const toolCtx = { ...base, step: holder };
    const withhold = (reason: string, label = tool.label ?? kind.label): void => {
      offer.withheld.push({ label, holder: holder.id, attachment, reason });
    };
    const only = kind.channel?.(config, ctx);
    const reason =
      briefingOnly && !tool.endsBriefing
        ? "A transfer agent with no steps can only bridge or cancel"
        : only && only !== channel
          ? channelMark(only)
          : tool.unavailable?.(config, toolCtx);
    if (reason) {
      withhold(reason);
      continue;
    }
    for (const spec of tool.offer(config, toolCtx)) {
      if (!tool.reserves.includes(spec.name) && reservedToolNames(ctx.catalog).has(spec.name)) {
        withhold("Its name belongs to a built-in tool", spec.name);
        continue;
      }
      const description = [attachment.description?.trim() || spec.description, attachment.whenToUse?.trim()]
        .filter(Boolean)
        .join("\n\n");
      const duplicate = offer.offered.find(
        (other) => other.ownName === spec.name && other.kind === kind.kind,
      );
      if (duplicate && JSON.stringify(duplicate.attachment.config) === JSON.stringify(attachment.config))
        continue;
      const name = freeName(spec.name, (each) => offer.offered.some((other) => other.name === each), "_");
      offer.offered.push({
        ...spec,
        name,
        ownName: spec.name,
        description,
        kind: kind.kind,
        holder: holder.id,
        attachment,
      });
    }
    const prompt = tool.prompt?.(config, toolCtx);
    if (prompt) offer.prompts.push(prompt);
  }
  return offer;
}

/** The agent's tools, then the step's. A step's own setting of a tool replaces the agent's. */
function switchedOn(ctx: ProjectContext, agentStep: Step, step: Step | undefined): Candidate[] {
  const heldBy = (holder: Step): Candidate[] =>
    attachedTools(ctx, holder).map((tool) => ({ ...tool, holder }));
  const own = step && step !== agentStep ? heldBy(step) : [];
  const inherited = heldBy(agentStep).filter(
    ({ kind, tool }) => tool.repeatable || !own.some((other) => other.kind === kind),
  );
  return [...inherited, ...own];
}

function automaticTools(ctx: ToolContext, attached: readonly Candidate[]): Candidate[] {
  const found: Candidate[] = [];
  for (const kind of ctx.catalog.kinds.values()) {
    const { tool } = kind;
    if (!tool?.automatic?.(ctx) || attached.some((other) => other.kind === kind)) continue;
    const attachment = { id: `automatic:${kind.kind}`, kind: kind.kind, config: NO_CONFIG };
    found.push({ attachment, kind, tool, config: configOf(kind, attachment), holder: ctx.step });
  }
  return found;
}

/** Keyed by plan, then by the call's facts, then by the rest of the `ToolSetting`. */
const offers = new WeakCache<CallPlan, WeakCache<JsonObject, Map<string, ToolOffer>>>();
/** Most calls have no facts. One shared object lets them share cache entries. */
const NO_FACTS: JsonObject = {};

/** The tools offered at this point of a call. Cached, because a turn asks several times. */
export function toolsInCall({ agent, leg, setup, context, plan }: Call): ToolOffer {
  if (!agent) return { offered: [], withheld: [], prompts: [] };
  const { channel, direction } = setup;
  const throughFlow = setup.pointedAt === undefined;
  const facts = Object.keys(context.facts).length > 0 ? context.facts : NO_FACTS;
  const cached = offers.get(plan, () => new WeakCache()).get(facts, () => new Map());
  const key = JSON.stringify([agent.id, leg.step, channel, direction, throughFlow]);
  const step = leg.step === null ? undefined : plan.step(leg.step);
  const offer =
    cached.get(key) ?? offeredTools(plan.ctx, { agent, step, channel, direction, throughFlow, facts });
  cached.set(key, offer);
  return offer;
}

/** Whether an enabled tool lets keypad keys interrupt the agent. */
export function keysInterruptAgent(call: Call): boolean {
  const { agent, step } = call.leg;
  if (agent === null || step === null) return false;
  return switchedOn(call.projectContext, call.plan.step(agent), call.plan.step(step)).some(
    ({ tool, config }) => tool.keysInterrupt?.(config),
  );
}
