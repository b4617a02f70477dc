import { addDestination, dialTarget, type Target } from "../../toolkit/import/destinations.ts";
import { isE164, isSipAddress } from "../../../engine/checks/address.ts";
import type { Json, JsonObject } from "../../../utils/json.ts";
import type { Flow, Step } from "../../../engine/document/project.ts";
import type { Line } from "../../../engine/kinds/field.ts";
import type { Missing } from "../../format.ts";
import { objectOf, textOf } from "../../../utils/loose-json.ts";
import { DEFAULT_SECONDS } from "../dialect.ts";
import { NO_LINE, secondsOf, type FlowScope, type RetellReader } from "./reader.ts";

/** Steps that dial the same target share one destination. Tools do not, as each has an exit for its own. */
export function sharedDestination(reader: RetellReader, name: string, target: Target): string {
  return reader.once(["destination", target], () => addDestination(reader, name, target).id);
}

function targetOf(reader: RetellReader, part: JsonObject): Target {
  const given = objectOf(part.transfer_destination);
  if (given.type === "inferred") return { type: "model", live: reader.template(given.prompt) };
  const extension = reader.template(given.extension);
  const live = reader.template(given.number).trim();
  const target = dialTarget(live, extension);
  if (target.type === "variable" || isSipAddress(live) || isE164(target.live)) return target;
  // A private network's number is right for Retell, and dialled here only if the project allows it.
  return { ...target, type: part.ignore_e164_validation === true ? "variable" : "phone", live };
}

function handOffLine(reader: RetellReader, option: Json | undefined): Line {
  const { type, prompt, message } = objectOf(option);
  if (type === "static_message") return { mode: "fixed", text: reader.template(message) };
  return textOf(prompt) === "" ? NO_LINE : { mode: "prompt", text: reader.template(prompt) };
}

export function missingAgent(type: string, id: string): Missing {
  return { type, id, name: id || `unnamed ${type}` };
}

/** A placeholder Agent for one that is not in the file, and the stand-in for its steps. */
function placeholderAgent(
  reader: RetellReader,
  flow: Flow,
  missing: Missing,
  outcomes: JsonObject[],
): [Step, Step] {
  const isTransferAgent = missing.type === "transfer agent";
  const name = isTransferAgent ? "Transfer agent" : "Other agent";
  const config = { goesStraightOn: true, isTransferAgent, carryOver: "everything" };
  const agent = reader.addStep(
    flow,
    { id: "other-agent", kind: "agent", name, config },
    { role: "placeholder", id: missing.id },
  );
  agent.origin = { ...agent.origin, missing };
  const standIn = reader.addStep(
    flow,
    {
      id: `${agent.id}-steps`,
      kind: "stand-in",
      name: `${name}'s steps`,
      config: { standsFor: `The ${missing.type} ${missing.id}`.trim(), outcomes },
    },
    { role: "placeholder" },
  );
  agent.links.next = standIn.id;
  return [agent, standIn];
}

function transferAgent(reader: RetellReader, scope: FlowScope, id: string): string {
  const known = scope.transferAgents.get(id);
  if (known) return known;
  const outcomes = [
    { id: "bridge", label: "Bridges", leads: "exit" },
    { id: "cancel", label: "Cancels", leads: "exit" },
  ];
  const [agent, standIn] = placeholderAgent(reader, scope.flow, missingAgent("transfer agent", id), outcomes);
  for (const { id: kind } of outcomes)
    standIn.links[kind] = reader.addStep(
      scope.flow,
      { id: `${agent.id}-${kind}`, kind },
      { role: "placeholder" },
    ).id;
  scope.transferAgents.set(id, agent.id);
  return agent.id;
}

export const TAKES_THE_CALL = { id: "connected", label: "Takes the call", leads: "away" };

/** The Agent step for the target of an agent swap tool. */
export function swapTarget(reader: RetellReader, id: string): string {
  const [main] = reader.project.flows as [Flow];
  return reader.once(
    ["agent", id],
    () => placeholderAgent(reader, main, missingAgent("agent", id), [TAKES_THE_CALL])[0].id,
  );
}

/** A Transfer's settings from a transfer node or a transfer tool. */
export function readTransfer(
  reader: RetellReader,
  scope: FlowScope,
  part: JsonObject,
  isTool: boolean,
): Pick<Step, "config" | "links"> {
  const option = objectOf(part.transfer_option);
  const ring = option.transfer_ring_duration_ms ?? reader.settings.ring_duration_ms;
  const [name, target] = [textOf(part.name), targetOf(reader, part)];
  const config = {
    destination: isTool ? addDestination(reader, name, target).id : sharedDestination(reader, name, target),
    announcement: reader.lineWhileRunning(part),
    ringSeconds: secondsOf(ring, DEFAULT_SECONDS.ring, 5, 300),
  };
  if (option.type !== "warm_transfer" && option.type !== "agentic_warm_transfer")
    return { config, links: {} };
  const introduction = handOffLine(reader, option.public_handoff_option);
  if (option.type === "warm_transfer") {
    const privateMessage = handOffLine(reader, option.private_handoff_option);
    return { config: { ...config, mode: "warm", introduction, privateMessage }, links: {} };
  }
  const briefing = objectOf(option.agentic_transfer_config);
  return {
    config: {
      ...config,
      mode: "agentic",
      introduction,
      briefingSeconds: secondsOf(briefing.transfer_timeout_ms, DEFAULT_SECONDS.briefing, 1, 3600),
      onTimeout: briefing.action_on_timeout === "bridge_transfer" ? "bridge" : "cancel",
    },
    links: { briefing: transferAgent(reader, scope, textOf(objectOf(briefing.transfer_agent).agent_id)) },
  };
}
