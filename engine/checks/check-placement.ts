import { tokenize } from "../../expression-lang/index.ts";
import { flowOfStep, mainFlow } from "../document/lookup.ts";
import type { Step } from "../document/project.ts";
import { configOf, kindOf, stepName } from "../kinds/catalog.ts";
import { fieldValues } from "../kinds/config.ts";
import type { Line } from "../kinds/field.ts";
import { graphOf, stepsFrom, type Vertex } from "../kinds/graph.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { agentOf, attachedTools, boundaryOf, subflowOf, transfers } from "../kinds/traits.ts";
import { usagesOf } from "../kinds/usages.ts";
import { hasOwnSteps } from "../kinds/offered-tools.ts";
import { checkReturns } from "./check-returns.ts";
import { error, warning, type ReportProblem } from "../document/problem.ts";

// Checks that each step is reachable only where it can work.

function needsAgent({ catalog }: ProjectContext, step: Step): boolean {
  const kind = kindOf(catalog, step);
  const prompted = (line: Line): boolean => line.mode === "prompt" && line.text.trim() !== "";
  return (
    (kind.step?.needsAgent?.(configOf(kind, step)) ?? false) ||
    (step.conditions ?? []).some(({ type }) => type === "words") ||
    fieldValues(kind.form, step.config, "step").some(
      ({ field, value, applies }) => applies && field.type === "line" && prompted(value as Line),
    ) ||
    usagesOf(catalog, step).some(({ type, text }) => type === "expression" && asksModel(text))
  );
}

function asksModel(source: string): boolean {
  return tokenize(source).some(({ from, to }) => source.slice(from, to).toLowerCase() === "llm");
}

/** Walks from Start to the first agents, and returns their ids. */
function checkBeforeFirstAgent(ctx: ProjectContext, report: ReportProblem): Set<string> {
  const { start, vertices } = graphOf(ctx);
  const firstAgents = new Set<string>();
  const found = new Set(start ? [start] : []);
  for (const step of found) {
    if (agentOf(ctx, step)) {
      firstAgents.add(step.id);
      continue;
    }
    if (needsAgent(ctx, step)) {
      const message =
        "It needs a model, but a call can reach it before any Agent has taken the call. Put an Agent before it.";
      report(step, error("no-agent-yet", message));
      continue;
    }
    const { links, callee } = vertices.get(step.id) as Vertex;
    if (callee) found.add(callee);
    if (!subflowOf(ctx, step)?.steps.some((inner) => agentOf(ctx, inner)))
      for (const { to } of links) found.add(to);
  }
  return firstAgents;
}

function checkAfterLeaving(ctx: ProjectContext, report: ReportProblem): void {
  const { vertices } = graphOf(ctx);
  const speaks = (step: Step): boolean => {
    const kind = kindOf(ctx.catalog, step);
    return kind.step?.speaks?.(configOf(kind, step)) ?? false;
  };
  const firsts = [...vertices.values()].flatMap(({ links }) =>
    links.flatMap(({ exit, to }) => (exit.afterLeaving ? [to] : [])),
  );
  for (const id of stepsFrom(vertices, firsts, speaks)) {
    const { step } = vertices.get(id) as Vertex;
    if (speaks(step)) {
      const message =
        "It follows a connected transfer, when the agent has already left. Only steps that say nothing can go there.";
      report(step, error("speaks-after-transfer", message));
    }
  }
}

function checkBriefings(ctx: ProjectContext, report: ReportProblem): void {
  const { vertices, briefings } = graphOf(ctx);
  const briefed = new Set<string>();
  for (const [transferId, { steps }] of briefings) {
    const { step: transfer, briefing: first } = vertices.get(transferId) as Vertex & { briefing: Step };
    if (!agentOf(ctx, first)?.isTransferAgent) {
      const message = `Its briefing leads to ${stepName(ctx.catalog, first)}, which is not a transfer agent. Link it to an Agent that is marked as one.`;
      report(transfer, error("not-a-transfer-agent", message));
      continue;
    }
    const inside = [...steps].map((id) => (vertices.get(id) as Vertex).step);
    for (const step of inside) {
      if (briefed.has(step.id)) continue;
      briefed.add(step.id);
      const offersTransfer = attachedTools(ctx, step).some(
        ({ tool, config }) => tool.exits?.(config, { ...ctx, step }).length,
      );
      if (transfers(ctx, step) || offersTransfer || (step !== first && agentOf(ctx, step))) {
        const message = `It is part of the briefing of ${stepName(ctx.catalog, transfer)}, and a transfer agent cannot transfer or hand off. End the briefing with Bridge or Cancel.`;
        report(step, error("transfer-in-briefing", message));
      } else if (boundaryOf(ctx, step) === "hang-up") {
        const message =
          "It hangs up on the destination, which counts as declined. Use Cancel to say so plainly.";
        report(step, warning("end-in-briefing", message));
      }
    }
    const decides = (step: Step): boolean =>
      boundaryOf(ctx, step) === "briefing-end" ||
      attachedTools(ctx, step).some(({ tool }) => tool.endsBriefing);
    if (hasOwnSteps(first) && !inside.some(decides)) {
      const message =
        "Its steps never reach Bridge or Cancel, so only the briefing's timer can end it. Add them.";
      report(first, warning("briefing-never-ends", message));
    }
  }
}

export function checkPlacement(ctx: ProjectContext, report: ReportProblem): void {
  const { vertices, callerSteps, briefings } = graphOf(ctx);
  const firstAgents = checkBeforeFirstAgent(ctx, report);
  checkAfterLeaving(ctx, report);
  checkBriefings(ctx, report);
  checkReturns(ctx, report);
  const inBriefing = new Set([...briefings.values()].flatMap(({ steps }) => [...steps]));
  const firstProfiles = [...firstAgents].flatMap(
    (id) => agentOf(ctx, (vertices.get(id) as Vertex).step) ?? [],
  );
  // A project with only a transfer agent is valid: the runtime joins it to its transfer.
  const standsAlone =
    firstProfiles.length > 0 && firstProfiles.every(({ isTransferAgent }) => isTransferAgent);

  for (const { step } of vertices.values()) {
    const boundary = boundaryOf(ctx, step);
    const withCaller = callerSteps.has(step.id);
    if (boundary === "briefing-end" && (withCaller ? !standsAlone : !inBriefing.has(step.id))) {
      const message =
        "It only works among a transfer agent's steps. Link it from the transfer agent of an agentic warm transfer, and from nowhere else.";
      report(step, error("outside-briefing", message));
    }
    if (boundary === "return" && flowOfStep(ctx.project, step.id) === mainFlow(ctx.project)) {
      report(
        step,
        error("return-outside-subflow", "The main flow has nothing to return to. Use an End instead."),
      );
    }
    const agent = withCaller ? agentOf(ctx, step) : undefined;
    if (!agent) continue;
    const { goBack = [], goBackWhenDone } = step.anywhere ?? {};
    if ((goBackWhenDone || goBack.length > 0) && !firstAgents.has(step.id)) {
      const message =
        "It takes the call over, so it never goes back to the interrupted step. Link an exit to the other agent instead.";
      report(step, warning("unused-setting", message, ["anywhere"]));
    }
    if (agent.isTransferAgent) {
      const message =
        "It is a transfer agent, so it should only be linked from the Briefing exit of a transfer.";
      report(
        step,
        standsAlone ? warning("transfer-agent-alone", message) : error("transfer-agent-with-caller", message),
      );
    } else if (!firstAgents.has(step.id) && !agent.published) {
      report(
        step,
        warning("handoff-will-fail", "It is not published, so every hand-off to it fails. Publish it.", [
          "config",
          "published",
        ]),
      );
    } else if (
      !firstAgents.has(step.id) &&
      firstProfiles.length > 0 &&
      !firstProfiles.some(({ channels }) => channels.some((channel) => agent.channels.includes(channel)))
    ) {
      const message = "It shares no channel with the agent who answers, so every hand-off to it fails.";
      report(step, warning("handoff-will-fail", message, ["config", "channels"]));
    }
  }
}
