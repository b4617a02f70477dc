import { type JsonObject, defined } from "../../../utils/json.ts";
import { linkedStep, positionOf } from "../../../engine/document/lookup.ts";
import type { Flow, LibraryItem, Step } from "../../../engine/document/project.ts";
import { conversationOf } from "../../../engine/kinds/traits.ts";
import { objectOf, textOf } from "../../../utils/loose-json.ts";
import { isImported, isPlaceholder, retellInfo } from "../source-info.ts";
import type { RetellWriter } from "./writer.ts";

/** The canvas offset of each extra node that a step becomes. */
const STACKED = { x: 60, y: 140 };

export function inWords(prompt: string): JsonObject {
  return { type: "prompt", prompt };
}

/** Whether the step came from a node of the file, and is not a copy of one that did. */
export function isOriginal(step: Step): boolean {
  return retellInfo(step)?.of === step.id;
}

/** Whether a step has words that it says on first entry, and not when the call returns to it. */
export function hasOpening({ kind, config }: Step): boolean {
  return textOf(kind === "agent" ? objectOf(config.greeting).text : config.opening).trim() !== "";
}

/** The state of one conversation flow or component while its nodes are written. */
export class FlowWriter {
  readonly writer: RetellWriter;
  /** The agent whose file this is. */
  readonly agent: Step | undefined;
  /** The id of the Agent step or subflow being written, as in the `home` of imported tools and notes. */
  readonly home: string | undefined;
  readonly isComponent: boolean;
  /** Extra nodes of the step that is being written. */
  readonly extras: JsonObject[] = [];
  readonly usedItems = new Set<LibraryItem>();
  /** Tools as one step uses them, where that differs from the library's. */
  readonly toolVariants: JsonObject[] = [];
  /** Steps that an edge leads to. */
  readonly targeted = new Set<Step>();
  /** Steps that are written as a tool. */
  readonly inlined = new Set<Step>();
  /** The node in which each step carries on after its opening. */
  readonly resumed = new Map<Step, string>();
  /** The first of the nodes that decide where each talking step goes after a turn. */
  readonly decisions = new Map<Step, string>();
  readonly #nodeIds = new Map<Step, string>();
  readonly #scale: number;

  constructor(writer: RetellWriter, agent: Step | undefined, steps: readonly Step[], owner?: Step | Flow) {
    this.writer = writer;
    this.agent = agent;
    this.home = owner?.id;
    this.isComponent = owner !== agent;
    this.#scale = retellInfo(owner)?.scale ?? 1;
    const taken = new Set(steps.map(({ id }) => id));
    for (const step of steps) {
      const id = isOriginal(step) ? retellInfo(step)?.id : undefined;
      if (id === undefined || taken.has(id)) continue;
      taken.add(id);
      this.#nodeIds.set(step, id);
    }
  }

  nodeId(step: Step): string {
    return this.#nodeIds.get(step) ?? step.id;
  }

  point({ x, y }: { x: number; y: number }): JsonObject {
    return { x: Math.round(x / this.#scale), y: Math.round(y / this.#scale) };
  }

  position(step: Step, stacked = 0): JsonObject | undefined {
    const at = positionOf(this.writer.project, step.id);
    return at && this.point({ x: at.x + stacked * STACKED.x, y: at.y + stacked * STACKED.y });
  }

  /** Adds an extra node for a step, and returns its id. */
  add(step: Step, role: string, fields: JsonObject, id = this.writer.ids.take(`${step.id}-${role}`)): string {
    const display_position = this.position(step, this.extras.length + 1);
    this.extras.push(
      defined({ id, name: `${this.writer.nameOf(step)} (${role})`, ...fields, display_position }),
    );
    return id;
  }

  /** A string `test` is a condition in words. */
  edge(step: Step, role: string, test: JsonObject | string, to: string | undefined): JsonObject {
    const id = this.writer.ids.take(`edge-${step.id}-${role}`);
    return defined({
      id,
      transition_condition: typeof test === "string" ? inWords(test) : test,
      destination_node_id: to,
    });
  }

  elseEdge(step: Step, to: string | undefined): JsonObject {
    return this.edge(step, "else", "Else", to);
  }

  /** The else edge that follows one of the step's exits. */
  elseVia(step: Step, exit: string): JsonObject {
    return this.elseEdge(step, this.target(step, exit));
  }

  /** An extraction node that then goes on to the node `to`. */
  extraction(step: Step, variables: readonly JsonObject[], to: string | undefined): JsonObject {
    return { type: "extract_dynamic_variables", variables, else_edge: this.elseEdge(step, to) };
  }

  /** The step that an Agent goes straight on to. */
  passesTo(step: Step): Step | undefined {
    const passes = step.kind === "start" || (step === this.agent && step.config.goesStraightOn === true);
    return passes ? this.writer.linked(step, "next") : undefined;
  }

  /** The node that a call enters for a step. `again` is true once the agent has greeted. */
  entry(first: Step | undefined, again: boolean): string | undefined {
    const passed = new Set<Step>();
    let step = first;
    while (step && !passed.has(step) && this.passesTo(step) && (again || !hasOpening(step))) {
      passed.add(step);
      step = this.passesTo(step);
    }
    if (!step || passed.has(step) || step.kind === "start" || (isPlaceholder(step) && step.kind !== "agent"))
      return undefined;
    this.targeted.add(step);
    return step === this.agent && again ? this.resume(step) : this.nodeId(step);
  }

  target(step: Step, exit: string): string | undefined {
    const { project, regions } = this.writer;
    return this.entry(linkedStep(project, step, exit), !regions.beforeAgent.has(step));
  }

  resume(step: Step): string {
    if (!hasOpening(step) || !conversationOf(this.writer.ctx, step)) return this.nodeId(step);
    const id = this.resumed.get(step) ?? this.writer.ids.take(`${step.id}-continued`);
    this.resumed.set(step, id);
    return id;
  }

  /** Where a failure goes: along its link, or back to the agent, for which Retell needs an edge. */
  afterFailure(step: Step, exit = "failed"): string | undefined {
    const { project, regions } = this.writer;
    if (linkedStep(project, step, exit) || isImported(step)) return this.target(step, exit);
    const [listener, other] = regions
      .lastWaited(step)
      .filter((one) => one.kind !== "agent" || one === this.agent);
    if (other || step.anywhere || (!listener && this.isComponent)) {
      const where = listener ? `always returns to ${this.writer.nameOf(listener)}` : "has nowhere to go";
      const note = `Retell cannot return to whichever step last listened, so a failure ${where}. Link the failure's exit.`;
      this.writer.report.approximated(step, note);
    }
    if (listener) return this.resume(listener);
    return step.anywhere || this.isComponent ? undefined : this.add(step, "failed", { type: "end" });
  }
}
