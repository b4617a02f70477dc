import { Bot, Network, Phone } from "lucide";
import { findStep } from "../../engine/document/lookup.ts";
import type { Destination } from "../../engine/document/project.ts";
import { stepName } from "../../engine/kinds/catalog.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import type { KindLook } from "../ui/KindIcon.tsx";

export function destinationName({ name }: Destination): string {
  return name.trim() || "Unnamed destination";
}

export function destinationSummary(
  { project, catalog }: ProjectContext,
  { type, live, extension }: Destination,
): string {
  if (type === "model") return "A number from the model";
  if (type !== "agent") return live ? [live, extension].filter(Boolean).join(" ext. ") : "No number yet";
  const agent = findStep(project, live);
  return agent ? `Agent: ${stepName(catalog, agent)}` : "No agent yet";
}

export function destinationLook({ type }: Destination): KindLook {
  return type === "agent"
    ? { icon: Bot, colour: "indigo" }
    : { icon: type === "sip" ? Network : Phone, colour: "orange" };
}
