import { positionOf } from "../../engine/document/lookup.ts";
import { readConfig } from "../../engine/kinds/config.ts";
import { agentForm } from "../../nodes/agent/form.ts";
import { withPassthrough } from "../toolkit/round-trip.ts";
import { objectOf, textOf } from "../../utils/loose-json.ts";
import {
  carryOverOf,
  isHandOff,
  onlyNext,
  spoken,
  type FlatFlow,
  type FlatStep,
  type Transition,
} from "../toolkit/export/flat-flow.ts";
import { START_ID } from "./dialect.ts";
import { ALWAYS, routingNode, WorkflowGraph } from "./graph.ts";
import type { ExportContext } from "../toolkit/export/context.ts";
import { isPhoneNode, kept, type NodeWriter } from "./write-nodes.ts";

/** A transfer that returns to the agent on failure is a tool of the step that leads to it. */
function isTransferTool(from: FlatStep, { type, to }: Transition): boolean {
  return from.listens && type === "words" && to.step.kind === "transfer" && to.transitions.length === 0;
}

/** Joins the places' nodes into a workflow. */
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

  /** An Agent that goes straight on in silence needs no node, nor does a step that an import only implied. */
  #isImplied(flat: FlatStep, from: FlatStep): boolean {
    const greets = flat !== this.#nodes.greeter && spoken(readConfig(agentForm, flat.step.config).greeting);
    if (greets) return false;
    if (!kept(flat.step).implied)
      return flat.step.kind === "agent" && !flat.listens && onlyNext(flat) !== undefined;
    // Of the nodes that do not converse, only the start judges conditions on what the caller says.
    return (
      !flat.listens ||
      (from === this.#flow.first &&
        this.#nodes.oneAgent &&
        !flat.transitions.some((transition) => isTransferTool(flat, transition)))
    );
  }

  /** `absorbed` gathers the places whose ways became this one's. */
  #transitionsOf(flat: FlatStep, absorbed: Set<FlatStep>): [FlatStep, Transition][] {
    const transitions: [FlatStep, Transition][] = [];
    for (let from: FlatStep | undefined = flat; from;) {
      const last: Transition | undefined = from.transitions.at(-1);
      const target: FlatStep | undefined =
        last?.type === "always" && from.transitions.length === 1 && !from.listens ? last.to : undefined;
      const onward: boolean =
        target !== undefined && target !== flat && !absorbed.has(target) && this.#isImplied(target, from);
      for (const transition of onward ? [] : from.transitions) transitions.push([from, transition]);
      from = onward ? target : undefined;
      if (from) absorbed.add(from);
    }
    return transitions;
  }

  #write(flat: FlatStep, transitions: [FlatStep, Transition][], index: number): void {
    const { step } = flat;
    const transfers = transitions.flatMap(([from, transition]) =>
      isTransferTool(flat, transition) ? [this.#nodes.transferRow(from, transition)] : [],
    );
    const written = this.#nodes.nodesOf(flat, transfers);
    const nodes = written.length > 0 ? written : [routingNode(this.#nodes.label(flat))];
    const original = objectOf(kept(step).node);
    const { x, y } = positionOf(this.#out.ctx.project, step.id) ?? {
      x: (index % 10) * 360,
      y: Math.floor(index / 10) * 360,
    };
    const ids = nodes.map((_, at) => (at === 0 ? this.#idOf(flat) : this.graph.ids.take(flat.id)));
    for (const [at, node] of nodes.entries()) {
      const position = { x: x + (flat.id === step.id ? 0 : 40), y: y + at * 110 };
      this.graph.add(
        ids[at] as string,
        withPassthrough(node.type === original.type ? original : {}, node),
        position,
      );
      if (at > 0) this.graph.link(ids[at - 1] as string, ids[at] as string, ALWAYS);
    }
    const [last, lastType] = [ids.at(-1) as string, nodes.at(-1)?.type];
    if (lastType === "phone_number") return;
    const edgeIds = objectOf(kept(step).edges);
    for (const [from, transition] of transitions) {
      if (isTransferTool(flat, transition) || (step.kind === "update-state" && transition.exit === "failed"))
        continue;
      const isUnconditional =
        from.transitions.length === 2 &&
        from.transitions.every(({ type, to }) => type === "outcome" && to === transition.to) &&
        lastType === "tool";
      if (isUnconditional && transition.exit !== "success") continue;
      const id =
        transition.type === "rule" || transition.type === "words"
          ? transition.origin
            ? transition.exit
            : ""
          : textOf(edgeIds[transition.exit] ?? objectOf(kept(from.step).edges)[transition.exit]);
      this.graph.link(
        last,
        this.#idOf(transition.to),
        isUnconditional ? ALWAYS : this.#nodes.condition(from, transition),
        id,
      );
    }
    const talker = ids[nodes.findIndex(({ type }) => type === "override_agent")];
    if (talker && talker !== last && !transitions.some(([, { type }]) => type === "always"))
      this.graph.link(last, talker, ALWAYS);
  }

  writeAll(): void {
    const { flatSteps, first } = this.#flow;
    const absorbed = new Set<FlatStep>();
    const transitions = new Map(
      flatSteps.map((flat) => {
        const own = new Set<FlatStep>();
        const found = this.#transitionsOf(flat, own);
        for (const other of own) absorbed.add(other);
        return [flat, found];
      }),
    );
    const linked = new Set<FlatStep>();
    for (const from of flatSteps) {
      for (const [, transition] of transitions.get(from) ?? [])
        (isTransferTool(from, transition) || isPhoneNode(from) ? absorbed : linked).add(transition.to);
      for (const transition of from.transitions)
        if (isHandOff(from, transition.to) && carryOverOf(transition) !== "everything")
          this.#out.report.approximated(
            transition.to.step,
            "It sees the whole conversation, whatever Carry over says.",
          );
    }
    if (!first) this.graph.add(START_ID, { type: "start" }, { x: 0, y: -200 });
    for (const [index, flat] of flatSteps.entries())
      if (linked.has(flat) || !absorbed.has(flat)) this.#write(flat, transitions.get(flat) ?? [], index);
  }
}
