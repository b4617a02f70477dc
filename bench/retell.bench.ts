import type { JsonObject } from "../utils/json.ts";
import { retellExporter } from "../formats/retell/export.ts";
import { retellImporter } from "../formats/retell/import.ts";
import { hideSecrets } from "../formats/secrets.ts";
import { catalog } from "../nodes/index.ts";
import { atMost, timeInTurns, type Row } from "./measure.ts";

const SMALL = 300;

/** Conversations that each lead on by words and back by an equation, on a grid. */
function flowOf(count: number): JsonObject {
  const nodes = Array.from({ length: count }, (_, index) => ({
    id: `node-${index}`,
    type: "conversation",
    name: `Question ${index}`,
    display_position: { x: (index % 40) * 500, y: Math.floor(index / 40) * 400 },
    instruction: {
      type: "prompt",
      text: `Ask question ${index} of {{customer name}}, and wait for a clear answer.`,
    },
    edges: [
      {
        id: `on-${index}`,
        destination_node_id: `node-${(index + 1) % count}`,
        transition_condition: { type: "prompt", prompt: "The caller has answered" },
      },
      {
        id: `back-${index}`,
        destination_node_id: `node-${Math.max(0, index - 2)}`,
        transition_condition: {
          type: "equation",
          operator: "&&",
          equations: [{ left: `{{answer_${index}}}`, operator: ">", right: "3" }],
        },
      },
    ],
  }));
  return { start_speaker: "agent", start_node_id: "node-0", nodes };
}

function thereAndBack(file: JsonObject): void {
  const read = retellImporter.read(hideSecrets(file).file, "bench");
  if (!read.ok) throw new Error(read.message);
  retellExporter.write({ project: read.value.project, catalog }, { numbers: "live" });
}

/** The same steps, ten to a component. */
function componentsOf(count: number): JsonObject {
  const ids = Array.from({ length: count / 10 }, (_, index) => `component-${index}`);
  const nodes = ids.map((id, index) => ({
    id,
    type: "component",
    component_id: id,
    else_edge: { destination_node_id: ids[index + 1] },
  }));
  const components = ids.map((id) => ({ ...flowOf(10), conversation_flow_component_id: id }));
  return { start_speaker: "agent", start_node_id: ids[0], nodes, components };
}

function withoutPositions(count: number): JsonObject {
  const drop = (key: string, value: unknown): unknown => (key === "display_position" ? undefined : value);
  return JSON.parse(JSON.stringify(componentsOf(count), drop)) as JsonObject;
}

export default function retell(): Promise<Row[]> {
  const rows = Object.entries({
    "one flow": flowOf,
    components: componentsOf,
    "no positions": withoutPositions,
  }).map(([shape, make]) => {
    const [small, large] = [make(SMALL), make(10 * SMALL)];
    const times = timeInTurns({ small: () => thereAndBack(small), large: () => thereAndBack(large) }, 5);
    const what = `Import and export Retell, ${shape}: ${10 * SMALL} steps against ${SMALL}`;
    return atMost(12, { what, ours: times.large, baseline: times.small, unit: "ms" });
  });
  return Promise.resolve(rows);
}
