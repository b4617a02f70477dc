import { CARD } from "../../../engine/diagram/card.ts";
import { SPACING } from "../../../engine/diagram/placement.ts";
import { allSteps } from "../../../engine/document/lookup.ts";
import type { Flow, Position, Project } from "../../../engine/document/project.ts";
import { catalog } from "../../../nodes/index.ts";
import { arrange } from "../../toolkit/import/layout.ts";
import type { Imported } from "../../format.ts";
import { retellInfo, type RetellInfo } from "../source-info.ts";
import { filesOf } from "../write/files.ts";
import { RetellWriter } from "../write/writer.ts";
import type { RetellReader } from "./reader.ts";

const PITCH = CARD.width + SPACING.along;

/** Places the new cards of a flow below any that it had. `lead` stand in a row before the step that they lead to. */
function placeCards(
  reader: RetellReader,
  project: Project,
  flow: Flow,
  lead: readonly string[],
  owner: RetellInfo | undefined,
): void {
  const { positions } = project.layout;
  const earlier = flow.steps.flatMap(({ id }) =>
    Object.hasOwn(positions, id) ? (positions[id] as Position) : [],
  );
  const steps = flow.steps.filter(({ id }) => !Object.hasOwn(positions, id));
  if (steps.length === 0) return;
  const leading = steps.filter(({ id }) => lead.includes(id));
  const first = reader.positions.get(leading.at(-1)?.links.next ?? "");
  if (first) {
    const left = steps.reduce(
      (least, { id }) => Math.min(least, reader.positions.get(id)?.x ?? least),
      first.x,
    );
    const x = first.x - left < 3 * PITCH ? left : first.x;
    for (const [index, { id }] of leading.entries())
      reader.positions.set(id, { x: x - (leading.length - index) * PITCH, y: first.y });
  }
  const { positions: places, scale } = arrange({ project, catalog }, { ...flow, steps }, reader.positions);
  const top = [...places.values()].reduce((least, { y }) => Math.min(least, y), Infinity);
  const shift =
    earlier.length > 0 ? earlier.reduce((most, { y }) => Math.max(most, y), -Infinity) + 600 - top : 0;
  for (const [id, { x, y }] of places) positions[id] = { x, y: y + shift };
  if (owner && scale !== 1) owner.scale = scale;
  for (const note of reader.stickies.filter((sticky) => sticky.flow === flow.id))
    project.layout.notes.push({
      ...note,
      x: Math.round(note.x * scale),
      y: Math.round(note.y * scale) + shift,
    });
}

/** The project with everything that was read, its cards placed, and each part's residue measured. */
export function finish(
  reader: RetellReader,
  base: Project,
  agentId: string,
  lead: readonly string[],
): Imported {
  const project: Project = {
    ...base,
    flows: reader.flows,
    destinations: reader.destinations,
    library: reader.library,
    variables: reader.variables.declarations(agentId, reader.settings.channel === "chat"),
    layout: { ...base.layout, positions: { ...base.layout.positions }, notes: [...base.layout.notes] },
  };
  const known = new Set(base.flows.map(({ id }) => id));
  for (const flow of project.flows) {
    const owner = known.has(flow.id) ? flow.steps.find(({ id }) => id === agentId) : flow;
    const [start] = flow.steps;
    const row = known.has(flow.id) ? lead : start && !reader.positions.has(start.id) ? [start.id] : [];
    placeCards(reader, project, flow, row, retellInfo(owner));
  }
  filesOf(new RetellWriter({ project, catalog }, "live", reader.originals));
  for (const { conditions = [], anywhere } of allSteps(project)) {
    for (const condition of [...conditions, ...(anywhere?.goBack ?? [])]) {
      const info = retellInfo(condition);
      if (info && reader.originals.has(info) && Object.keys(info).length === 0) delete condition.origin;
    }
  }
  return { project, notes: [...reader.notes] };
}
