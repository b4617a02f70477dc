import { positionOf } from "../../engine/document/lookup.ts";
import { readConfig } from "../../engine/kinds/config.ts";
import { agentForm } from "../../nodes/agent/form.ts";
import { over } from "../toolkit/kept.ts";
import { objectOf, textOf } from "../../utils/loose-json.ts";
import { carryOverOf } from "../toolkit/losses.ts";
import { isHandOff, onlyNext, spoken, type FlatFlow, type Place, type Way } from "../toolkit/places.ts";
import { START_ID } from "./dialect.ts";
import { ALWAYS, routingNode, WorkflowGraph } from "./graph.ts";
import { type Writing } from "./write-tools.ts";
import { isPhoneNode, kept, type NodeWriter } from "./write-nodes.ts";

/** A transfer that returns to the agent on failure is a tool of the step that leads to it. */
function isTransferTool(from: Place, { type, to }: Way): boolean {
  return from.listens && type === "words" && to.step.kind === "transfer" && to.ways.length === 0;
}

/** Joins the places' nodes into a workflow. */
export class StepWriter {
  readonly graph: WorkflowGraph;
  readonly #nodes: NodeWriter;
  readonly #writing: Writing;
  readonly #flow: FlatFlow;
  readonly #renamed: string;

  constructor(writing: Writing, flow: FlatFlow, nodes: NodeWriter) {
    [this.#writing, this.#flow, this.#nodes] = [writing, flow, nodes];
    this.graph = new WorkflowGraph([START_ID, ...flow.places.map(({ id }) => id)]);
    this.#renamed = this.graph.ids.take(START_ID);
  }

  #idOf(place: Place): string {
    return place === this.#flow.first ? START_ID : place.id === START_ID ? this.#renamed : place.id;
  }

  /** An Agent that goes straight on in silence needs no node, nor does a step that an import only implied. */
  #isImplied(place: Place, from: Place): boolean {
    const greets = place !== this.#nodes.greeter && spoken(readConfig(agentForm, place.step.config).greeting);
    if (greets) return false;
    if (!kept(place.step).implied)
      return place.step.kind === "agent" && !place.listens && onlyNext(place) !== undefined;
    // Of the nodes that do not converse, only the start judges conditions on what the caller says.
    return (
      !place.listens ||
      (from === this.#flow.first &&
        this.#nodes.oneAgent &&
        !place.ways.some((way) => isTransferTool(place, way)))
    );
  }

  /** `absorbed` gathers the places whose ways became this one's. */
  #waysOf(place: Place, absorbed: Set<Place>): [Place, Way][] {
    const ways: [Place, Way][] = [];
    for (let from: Place | undefined = place; from;) {
      const last: Way | undefined = from.ways.at(-1);
      const target: Place | undefined =
        last?.type === "always" && from.ways.length === 1 && !from.listens ? last.to : undefined;
      const onward: boolean =
        target !== undefined && target !== place && !absorbed.has(target) && this.#isImplied(target, from);
      for (const way of onward ? [] : from.ways) ways.push([from, way]);
      from = onward ? target : undefined;
      if (from) absorbed.add(from);
    }
    return ways;
  }

  #write(place: Place, ways: [Place, Way][], index: number): void {
    const { step } = place;
    const transfers = ways.flatMap(([from, way]) =>
      isTransferTool(place, way) ? [this.#nodes.transferRow(from, way)] : [],
    );
    const written = this.#nodes.nodesOf(place, transfers);
    const nodes = written.length > 0 ? written : [routingNode(this.#nodes.label(place))];
    const original = objectOf(kept(step).node);
    const { x, y } = positionOf(this.#writing.ctx.project, step.id) ?? {
      x: (index % 10) * 360,
      y: Math.floor(index / 10) * 360,
    };
    const ids = nodes.map((_, at) => (at === 0 ? this.#idOf(place) : this.graph.ids.take(place.id)));
    for (const [at, node] of nodes.entries()) {
      const position = { x: x + (place.id === step.id ? 0 : 40), y: y + at * 110 };
      this.graph.add(ids[at] as string, over(node.type === original.type ? original : {}, node), position);
      if (at > 0) this.graph.link(ids[at - 1] as string, ids[at] as string, ALWAYS);
    }
    const [last, lastType] = [ids.at(-1) as string, nodes.at(-1)?.type];
    if (lastType === "phone_number") return;
    const edgeIds = objectOf(kept(step).edges);
    for (const [from, way] of ways) {
      if (isTransferTool(place, way) || (step.kind === "update-state" && way.exit === "failed")) continue;
      const isOneWay =
        from.ways.length === 2 &&
        from.ways.every(({ type, to }) => type === "outcome" && to === way.to) &&
        lastType === "tool";
      if (isOneWay && way.exit !== "success") continue;
      const id =
        way.type === "rule" || way.type === "words"
          ? way.origin
            ? way.exit
            : ""
          : textOf(edgeIds[way.exit] ?? objectOf(kept(from.step).edges)[way.exit]);
      this.graph.link(last, this.#idOf(way.to), isOneWay ? ALWAYS : this.#nodes.condition(from, way), id);
    }
    const talker = ids[nodes.findIndex(({ type }) => type === "override_agent")];
    if (talker && talker !== last && !ways.some(([, { type }]) => type === "always"))
      this.graph.link(last, talker, ALWAYS);
  }

  writeAll(): void {
    const { places, first } = this.#flow;
    const absorbed = new Set<Place>();
    const ways = new Map(
      places.map((place) => {
        const own = new Set<Place>();
        const found = this.#waysOf(place, own);
        for (const other of own) absorbed.add(other);
        return [place, found];
      }),
    );
    const linked = new Set<Place>();
    for (const from of places) {
      for (const [, way] of ways.get(from) ?? [])
        (isTransferTool(from, way) || isPhoneNode(from) ? absorbed : linked).add(way.to);
      for (const way of from.ways)
        if (isHandOff(from, way.to) && carryOverOf(way) !== "everything")
          this.#writing.report.approximated(
            way.to.step,
            "It sees the whole conversation, whatever Carry over says.",
          );
    }
    if (!first) this.graph.add(START_ID, { type: "start" }, { x: 0, y: -200 });
    for (const [index, place] of places.entries())
      if (linked.has(place) || !absorbed.has(place)) this.#write(place, ways.get(place) ?? [], index);
  }
}
