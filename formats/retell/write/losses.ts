import { mainFlow } from "../../../engine/document/lookup.ts";
import { startOf } from "../../../engine/kinds/traits.ts";
import { hasOwnSteps } from "../../../engine/kinds/offered-tools.ts";
import { pastHandOffCap, reportCallRules, reportUnpublished } from "../../toolkit/export/losses.ts";
import { isImported } from "../source-info.ts";
import type { RetellWriter } from "./writer.ts";

/** What our engine does by itself and Retell does not. Imported agents already follow Retell's rules. */
export function reportCallLosses(writer: RetellWriter): void {
  const { ctx, project, regions } = writer;
  const handOffs = regions.all.flatMap(({ agent, steps }) =>
    steps.filter((step) => step.kind === "agent" && step !== agent).map((to) => [agent, to]),
  );
  const pastCap = pastHandOffCap(regions.all[0]?.agent, handOffs).filter((agent) => !isImported(agent));
  reportCallRules(writer, startOf(ctx, mainFlow(project)), pastCap);
  for (const { agent } of regions.all) {
    if (agent) reportUnpublished(writer, agent);
    if (agent?.config.isTransferAgent === true && !isImported(agent) && !hasOwnSteps(agent))
      writer.report.approximated(agent, "The caller's conversation is not added to its prompt.");
  }
}
