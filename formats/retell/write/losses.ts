import { mainFlow } from "../../../engine/document/lookup.ts";
import { startOf } from "../../../engine/kinds/traits.ts";
import { hasOwnSteps } from "../../../engine/kinds/offered-tools.ts";
import {
  handOffCapNote,
  pastHandOffCap,
  recognizesCallers,
  UNPUBLISHED,
  UNRECOGNIZED,
} from "../../toolkit/export/losses.ts";
import { isImported } from "../source-info.ts";
import type { RetellWriter } from "./writer.ts";

/** What a call here does by itself, with no node or tool to write, and Retell does not. */
export function noteCallRules(writer: RetellWriter): void {
  const { ctx, project, regions } = writer;
  const start = startOf(ctx, mainFlow(project));
  if (start && recognizesCallers(project)) writer.note(start, "approximated", UNRECOGNIZED);
  const handOffs = regions.all.flatMap(({ agent, steps }) =>
    steps.filter((step) => step.kind === "agent" && step !== agent).map((to) => [agent, to]),
  );
  for (const agent of pastHandOffCap(regions.all[0]?.agent, handOffs))
    if (!isImported(agent)) writer.note(agent, "approximated", handOffCapNote("Retell"));
  for (const { agent } of regions.all) {
    if (agent?.config.published === false) writer.note(agent, "approximated", UNPUBLISHED);
    if (agent?.config.isTransferAgent === true && !isImported(agent) && !hasOwnSteps(agent))
      writer.note(agent, "approximated", "The caller's conversation is not added to its prompt.");
  }
}
