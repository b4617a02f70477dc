import type { JsonObject } from "../../utils/json.ts";
import type { Position } from "../../engine/document/project.ts";
import { UniqueNames } from "../../utils/unique-names.ts";
import { ROUTING_VARIABLE } from "./dialect.ts";
import { literal } from "./write-expression.ts";

export const ALWAYS = { type: "unconditional" };

export function routingNode(label: string): JsonObject {
  return {
    type: "update_state",
    label,
    updates: [{ type: "dynamic_variable", variable_name: ROUTING_VARIABLE, expression: literal(label) }],
  };
}

interface Link {
  from: string;
  to: string;
  condition: JsonObject;
  /** The edge's id in an imported file. */
  id?: string;
}

/** Builds a workflow under ElevenLabs' rule of one edge for each pair of nodes. */
export class WorkflowGraph {
  readonly ids: UniqueNames;
  readonly #nodes = new Map<string, { body: JsonObject; position: Position; order: string[] }>();
  readonly #links: Link[] = [];

  constructor(taken: Iterable<string>) {
    this.ids = new UniqueNames(taken, "_");
  }

  add(id: string, body: JsonObject, position: Position): void {
    this.#nodes.set(id, { body, position, order: [] });
  }

  /** A node's links are tried in the order that they are made. */
  link(from: string, to: string, condition: JsonObject, id?: string): void {
    this.#links.push({ from, to, condition, id });
  }

  finish(): JsonObject {
    const edgeIds = new UniqueNames([], "_");
    const edges = new Map<
      string,
      {
        id: string;
        source: string;
        target: string;
        forward_condition: JsonObject;
        backward_condition?: JsonObject;
      }
    >();
    const pair = (from: string, to: string): string => JSON.stringify([from, to]);
    const join = ({ from, to, condition, id }: Link): void => {
      const source = this.#nodes.get(from);
      if (!source || !this.#nodes.has(to)) return;
      const opposite = edges.get(pair(to, from));
      if (from === to || edges.has(pair(from, to)) || opposite?.backward_condition) {
        // A second link between two nodes goes through an extra node, at the same position in the edge order.
        const via = this.ids.take(`${from}_via`);
        this.add(via, routingNode("Carry on"), { x: source.position.x + 160, y: source.position.y + 120 });
        join({ from, to: via, condition });
        return join({ from: via, to, condition: ALWAYS });
      }
      const edge = opposite ?? {
        id: edgeIds.take(id || `${from}_to_${to}`),
        source: from,
        target: to,
        forward_condition: condition,
      };
      if (opposite) opposite.backward_condition = condition;
      else edges.set(pair(from, to), edge);
      source.order.push(edge.id);
    };
    this.#links.forEach(join);
    return {
      nodes: Object.fromEntries(
        [...this.#nodes].map(([id, { body, position, order }]) => [
          id,
          { ...body, position, edge_order: order },
        ]),
      ),
      edges: Object.fromEntries([...edges.values()].map(({ id, ...edge }) => [id, edge])),
    };
  }
}
