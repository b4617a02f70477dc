import { DESTINATION_LIMITS } from "../../../engine/document/limits.ts";
import type { CarryOver, Destination, Step } from "../../../engine/document/project.ts";
import { hasPlaceholder } from "../../../expression-lang/index.ts";
import { textOf } from "../../../utils/loose-json.ts";
import { addSourceInfo } from "../source-info.ts";
import { fixedLine, type ProjectBuilder } from "./builder.ts";

export type Target = Pick<Destination, "type" | "live" | "extension" | "carryOver">;

export function addDestination(builder: ProjectBuilder, wantedName: string, target: Target): Destination {
  // Cut short enough to leave room for the number that tells repeats apart.
  const name = builder.destinationNames.take(
    wantedName.trim().slice(0, DESTINATION_LIMITS.name - 6) || "Destination",
  );
  const destination = { id: builder.ids.take("destination"), name, whenToUse: "", test: "", ...target };
  builder.project.destinations.push(destination);
  return destination;
}

/** A phone number or a SIP address, either of which may come from a variable. `address` is in our spelling. */
export function dialTarget(address: string, extension: string): Target {
  const type = hasPlaceholder(address) ? "variable" : /^sips?:/i.test(address) ? "sip" : "phone";
  const live = type === "phone" ? address.replace(/[\s().-]/g, "") : address;
  return { type, live, ...(extension && { extension }) };
}

/** The name and config of a Transfer that hands the call to another agent. */
export function handOffTo(
  builder: ProjectBuilder,
  agent: Step,
  carryOver: CarryOver,
  announcement: string,
): Pick<Step, "name" | "config"> {
  const { id } = addDestination(builder, agent.name, { type: "agent", live: agent.id, carryOver });
  return {
    name: `Hand off to ${agent.name}`,
    config: { destination: id, announcement: fixedLine(announcement) },
  };
}

/** Links a Transfer to the exit that `step`'s transfer tool has for its destination, and returns that destination's id. */
export function offerTransfer(builder: ProjectBuilder, step: Step, transfer: Step, when: string): string {
  const id = textOf(transfer.config.destination);
  const destination = builder.project.destinations.findLast(
    (candidate) => candidate.id === id,
  ) as Destination;
  destination.whenToUse = when.slice(0, DESTINATION_LIMITS.whenToUse);
  if (destination.whenToUse !== when) {
    addSourceInfo(destination, builder.dialect, { whenToUse: when });
    builder.notes.add(
      `When to use ${destination.name} is cut to ${DESTINATION_LIMITS.whenToUse} characters here. An export has all of it until you edit it.`,
    );
  }
  step.links[`to:${id}`] = transfer.id;
  return id;
}
