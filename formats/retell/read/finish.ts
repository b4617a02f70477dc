import { RETELL } from "../dialect.ts";
import { exportContext } from "../../toolkit/export/context.ts";
import { allSteps } from "../../../engine/document/lookup.ts";
import type { Flow, Project } from "../../../engine/document/project.ts";
import { catalog } from "../../../nodes/index.ts";
import { placeNewSteps } from "../../toolkit/import/layout.ts";
import type { Imported } from "../../format.ts";
import { retellInfo } from "../source-info.ts";
import { filesOf } from "../write/files.ts";
import { RetellWriter } from "../write/writer.ts";
import type { RetellReader } from "./reader.ts";

/** `lead` are the steps that come before the file's first node, in a flow that is not one of the file's components. */
function layOutFlow(
  reader: RetellReader,
  project: Project,
  flow: Flow,
  agentId: string,
  lead: readonly string[],
): void {
  const info = retellInfo(flow);
  const isComponent = info !== undefined && reader.originals.has(info);
  const [start] = flow.steps;
  const row = !isComponent ? lead : start && !reader.positions.has(start.id) ? [start.id] : [];
  const { scale, shift } = placeNewSteps({ project, catalog }, flow, reader.positions, row);
  const owner = isComponent ? info : retellInfo(flow.steps.find(({ id }) => id === agentId));
  if (owner && scale !== 1) owner.scale = scale;
  for (const note of reader.stickies.filter((sticky) => sticky.flow === flow.id))
    project.layout.notes.push({
      ...note,
      x: Math.round(note.x * scale),
      y: Math.round(note.y * scale) + shift,
    });
}

/** The project with its new cards placed, and each part's round-trip patch measured by exporting it once. */
export function finish(reader: RetellReader, agentId: string, lead: readonly string[]): Imported {
  const project = reader.build();
  for (const flow of project.flows) layOutFlow(reader, project, flow, agentId, lead);
  filesOf(new RetellWriter(exportContext({ project, catalog }, RETELL), reader.originals));
  for (const { conditions = [], anywhere } of allSteps(project)) {
    for (const condition of [...conditions, ...(anywhere?.goBack ?? [])]) {
      const info = retellInfo(condition);
      if (info && reader.originals.has(info) && Object.keys(info).length === 0) delete condition.origin;
    }
  }
  return { project, notes: [...reader.notes] };
}
