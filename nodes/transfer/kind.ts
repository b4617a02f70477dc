import { PhoneForwarded } from "lucide";
import { excerpt } from "../../utils/text.ts";
import { findDestination, findStep, linkedStep } from "../../engine/document/lookup.ts";
import { error, warning, type Finding } from "../../engine/document/problem.ts";
import type { Destination, Project } from "../../engine/document/project.ts";
import { RETURNS_TO_AGENT } from "../../engine/kinds/exits.ts";
import { defineKind, type Companions, type Exit } from "../../engine/kinds/kind.ts";
import { stepFixer } from "../../engine/checks/check-fields.ts";
import { agentTargets } from "../agent/hand-off.ts";
import { lineSummary } from "../say/line.ts";
import { transferBehaviour, transferFailed } from "./behaviour.ts";
import { transferForm, type TransferConfig } from "./form.ts";
import { FAILURE_IDS, FAILURES } from "./outcomes.ts";
import { ruledOut } from "./ruled-out.ts";
import { BRIDGE, DIAL } from "./service.ts";

const BRIEFING_VARIABLES = ["original_transcript", "original_call_id", "transfer_destination"];

const TRANSFER_AGENT: Companions = {
  links: { briefing: "agent" },
  steps: [
    {
      id: "agent",
      kind: "agent",
      name: "Transfer agent",
      config: {
        isTransferAgent: true,
        greeting: {
          mode: "prompt",
          text: "Say who is waiting and why, and ask whether they can take the call.",
        },
      },
      conditions: [
        { id: "accepts", type: "words", text: "They agree to take the call" },
        { id: "refuses", type: "words", text: "They cannot take the call" },
      ],
      links: { accepts: "bridge", refuses: "cancel" },
    },
    { id: "bridge", kind: "bridge", name: "Bridge", config: {}, links: {} },
    { id: "cancel", kind: "cancel", name: "Cancel", config: {}, links: {} },
  ],
};

function agentDestination(project: Project, { destination }: TransferConfig): Destination | undefined {
  const found = findDestination(project, destination);
  return found?.type === "agent" ? found : undefined;
}

function whereTo(project: Project, { type, name, live, test, extension }: Destination): string {
  const target =
    type === "agent"
      ? findStep(project, live)?.name
      : type === "model"
        ? "a number that the model picks"
        : excerpt(live || test, 60);
  return [name, target === name ? "" : target, extension && `ext. ${extension}`].filter(Boolean).join(" · ");
}

function exits(config: TransferConfig, project: Project): Exit[] {
  const failed: Exit = {
    id: "failed",
    label: "Any failure",
    type: "outcome",
    ...RETURNS_TO_AGENT,
    onlyAsFallback: true,
  };
  const failures = FAILURE_IDS.map((id): Exit => ({
    id,
    label: FAILURES[id].label,
    type: "outcome",
    collapsible: true,
    fallback: "failed",
    unlinked: "Counts as any failure",
  }));
  const agent = agentDestination(project, config);
  if (agent) {
    const connected: Exit = {
      id: "connected",
      label: "Handed off",
      type: "outcome",
      ...agentTargets(agent),
    };
    const never = "A hand-off dials nothing";
    return [connected, ...failures.map((exit) => (exit.id === "error" ? exit : { ...exit, never })), failed];
  }
  return [
    ...(config.mode === "agentic" ? [{ id: "briefing", label: "Briefing", type: "briefing" } as const] : []),
    {
      id: "connected",
      label: "Connected",
      type: "outcome",
      unlinked: "The agent leaves",
      afterLeaving: true,
    },
    ...failures,
    failed,
  ];
}

export const transfer = defineKind({
  kind: "transfer",
  label: "Transfer",
  description: "Puts the caller through to a destination: cold, warm, or after a transfer agent has asked.",
  icon: PhoneForwarded,
  colour: "orange",
  group: "Transfer",
  form: transferForm,
  channel: (config, { project }) => (agentDestination(project, config) ? undefined : "phone"),
  step: {
    summary(config, { project }) {
      const destination = findDestination(project, config.destination);
      const mode = transferForm.mode.options.find(({ value }) => value === config.mode)?.label;
      const to = destination ? ` to ${whereTo(project, destination)}` : "";
      return [
        `${destination?.type === "agent" ? "Hand-off" : mode}${to}`,
        ...lineSummary(config.announcement),
      ];
    },
    exits(config, { project, step }) {
      const all = exits(config, project);
      const singledOut = FAILURE_IDS.some((id) => Object.hasOwn(step.links, id));
      return singledOut
        ? all.map((exit) => (exit.id === "failed" ? { ...exit, label: "Any other failure" } : exit))
        : all;
    },
    waits: (config, { project }) => !agentDestination(project, config),
    speaks: () => true,
    needsAgent: ({ mode }) => mode === "agentic",
    transfers: true,
    ruledOut,
    companions: ({ mode }) => (mode === "agentic" ? TRANSFER_AGENT : undefined),
    presets: [
      {
        label: "Agentic warm transfer",
        description: "A transfer agent asks the destination first, then bridges or cancels.",
        config: { mode: "agentic" },
      },
    ],
  },
  sets: ({ mode }) => (mode === "cold" ? [] : BRIEFING_VARIABLES.map((name) => ({ name, type: "text" }))),
  check(config, { project, step }) {
    const findings: Finding[] = [];
    const agent = agentDestination(project, config);
    if (agent) {
      if ((linkedStep(project, step, "connected")?.id ?? agent.live) !== agent.live) {
        const message = `Its "Handed off" exit is linked to another step, so ${agent.name} never gets the call. Remove the link.`;
        const remove = stepFixer(step.id)("Remove the link", ["links", "connected"], undefined);
        findings.push(error("destination-link", message, ["destination"], remove));
      }
      if (config.mode !== "cold")
        findings.push(
          warning(
            "handoff-not-warm",
            "Its destination is an agent, so nothing rings and nobody is briefed. Make it a cold transfer.",
            ["mode"],
          ),
        );
      return findings;
    }
    if (config.mode === "agentic" && !Object.hasOwn(step.links, "briefing")) {
      findings.push(
        error("no-transfer-agent", "It has no transfer agent. Link its Briefing exit to one.", ["mode"]),
      );
    }
    if (config.mode === "agentic" && config.onTimeout === "bridge") {
      const message =
        "It bridges when briefing time runs out, so the caller may be put through to a phone menu or voicemail. Cancel is safer.";
      findings.push(warning("bridge-on-timeout", message, ["onTimeout"]));
    }
    return findings;
  },
  services: [{ id: DIAL }, { id: BRIDGE }],
  behaviour: transferBehaviour,
  wrongChannel: (call, here) =>
    transferFailed(call, here, { outcome: "error", cause: "a chat cannot be transferred to a phone." }),
});
