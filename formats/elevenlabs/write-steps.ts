import { sourceInfo } from "../toolkit/source-info.ts";
import { positionOf } from "../../engine/document/lookup.ts";
import { withPassthrough } from "../toolkit/round-trip.ts";
import { objectOf, textOf } from "../../utils/loose-json.ts";
import {
  carryOverOf,
  isHandOff,
  onlyNext,
  type FlatFlow,
  type FlatStep,
  type FlatLink,
} from "../toolkit/export/flat-flow.ts";
import { agentConfig, spoken } from "../toolkit/export/steps.ts";
import { ELEVENLABS, START_ID } from "./dialect.ts";
import { ALWAYS, routingNode, WorkflowGraph } from "./graph.ts";
import type { ExportContext } from "../toolkit/export/context.ts";
import { isPhoneNode, type NodeWriter } from "./write-nodes.ts";

/** A transfer that returns to the agent on failure is a tool of the step that leads to it. */
function isTransferTool(from: FlatStep, { type, to }: FlatLink): boolean {
  return from.listens && type === "words" && to.step.kind === "transfer" && to.links.length === 0;
}

/** Joins the flat steps' nodes into a workflow. */
export class StepWriter {
  readonly graph: WorkflowGraph;
  readonly #nodes: NodeWriter;
  readonly #out: ExportContext;
  readonly #flow: FlatFlow;
  readonly #renamed: string;

  constructor(out: ExportContext, flow: FlatFlow, nodes: NodeWriter) {
    [this.#out, this.#flow, this.#nodes] = [out, flow, nodes];
    this.graph = new WorkflowGraph([START_ID, ...flow.flatSteps.map(({ id }) => id)]);
    this.#renamed = this.graph.ids.take(START_ID);
  }

  #idOf(flat: FlatStep): string {
    return flat === this.#flow.first ? START_ID : flat.id === START_ID ? this.#renamed : flat.id;
  }

  /** An Agent that goes straight on in silence needs no node, nor does a step that the importer added. */
  #isImplied(flat: FlatStep, from: FlatStep): boolean {
    const greets = flat !== this.#nodes.greeter && spoken(agentConfig(flat.step).greeting);
    if (greets) return false;
    if (!sourceInfo(flat.step, ELEVENLABS).implied)
      return flat.step.kind === "agent" && !flat.listens && onlyNext(flat) !== undefined;
    // Of the nodes that do not converse, only the start judges conditions on what the caller says.
    return (
      !flat.listens ||
      (from === this.#flow.first &&
        this.#nodes.oneAgent &&
        !flat.links.some((link) => isTransferTool(flat, link)))
    );
  }

  /** A step's links, each with its source, looking through steps that need no node. Those go into `absorbed`. */
  #linksOf(flat: FlatStep, absorbed: Set<FlatStep>): [FlatStep, FlatLink][] {
    const links: [FlatStep, FlatLink][] = [];
    for (let from: FlatStep | undefined = flat; from;) {
      const target: FlatStep | undefined = from.listens ? undefined : onlyNext(from);
      const onward: boolean =
        target !== undefined && target !== flat && !absorbed.has(target) && this.#isImplied(target, from);
      for (const link of onward ? [] : from.links) links.push([from, link]);
      from = onward ? target : undefined;
      if (from) absorbed.add(from);
    }
    return links;
  }

  #write(flat: FlatStep, links: [FlatStep, FlatLink][], index: number): void {
    const { step } = flat;
    const transfers = links.flatMap(([from, link]) =>
      isTransferTool(flat, link) ? [this.#nodes.transferRow(from, link)] : [],
    );
    const written = this.#nodes.nodesOf(flat, transfers);
    const nodes = written.length > 0 ? written : [routingNode(this.#nodes.label(flat))];
    const original = objectOf(sourceInfo(step, ELEVENLABS).node);
    const { x, y } = positionOf(this.#out.project, step.id) ?? {
      x: (index % 10) * 360,
      y: Math.floor(index / 10) * 360,
    };
    const ids = nodes.map((_, at) => (at === 0 ? this.#idOf(flat) : this.graph.ids.take(flat.id)));
    for (const [at, node] of nodes.entries()) {
      const position = { x: x + (flat.id === step.id ? 0 : 40), y: y + at * 110 };
      const body = withPassthrough(node.type === original.type ? original : {}, node);
      this.graph.add(ids[at] as string, body, position);
      if (at > 0) this.graph.link(ids[at - 1] as string, ids[at] as string, ALWAYS);
    }
    const [last, lastType] = [ids.at(-1) as string, nodes.at(-1)?.type];
    if (lastType === "phone_number") return;
    const edgeIds = objectOf(sourceInfo(step, ELEVENLABS).edges);
    for (const [from, link] of links) {
      if (isTransferTool(flat, link) || (step.kind === "update-state" && link.exit === "failed")) continue;
      const isUnconditional =
        from.links.length === 2 &&
        from.links.every(({ type, to }) => type === "outcome" && to === link.to) &&
        lastType === "tool";
      if (isUnconditional && link.exit !== "success") continue;
      const { type, exit, origin, to } = link;
      const imported = edgeIds[exit] ?? objectOf(sourceInfo(from.step, ELEVENLABS).edges)[exit];
      const id = type === "rule" || type === "words" ? origin && exit : textOf(imported);
      this.graph.link(last, this.#idOf(to), isUnconditional ? ALWAYS : this.#nodes.condition(from, link), id);
    }
    const talker = ids[nodes.findIndex(({ type }) => type === "override_agent")];
    if (talker && talker !== last && !links.some(([, { type }]) => type === "always"))
      this.graph.link(last, talker, ALWAYS);
  }

  writeAll(): void {
    const { flatSteps, first } = this.#flow;
    const absorbed = new Set<FlatStep>();
    const links = new Map(
      flatSteps.map((flat) => {
        const own = new Set<FlatStep>();
        const found = this.#linksOf(flat, own);
        for (const other of own) absorbed.add(other);
        return [flat, found];
      }),
    );
    const linked = new Set<FlatStep>();
    for (const from of flatSteps) {
      for (const [, link] of links.get(from) ?? [])
        (isTransferTool(from, link) || isPhoneNode(from) ? absorbed : linked).add(link.to);
      for (const link of from.links)
        if (isHandOff(from, link.to) && carryOverOf(link) !== "everything")
          this.#out.report.approximated(
            link.to.step,
            "It sees the whole conversation, whatever Carry over says.",
          );
    }
    if (!first) this.graph.add(START_ID, { type: "start" }, { x: 0, y: -200 });
    for (const [index, flat] of flatSteps.entries())
      if (linked.has(flat) || !absorbed.has(flat)) this.#write(flat, links.get(flat) ?? [], index);
  }
}
