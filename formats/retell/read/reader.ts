import { RETELL } from "../dialect.ts";
import { fixedLine, ProjectBuilder } from "../../toolkit/import/builder.ts";
import type { Json, JsonObject } from "../../../utils/json.ts";
import type { Flow, LibraryItem, Note, Project, Step } from "../../../engine/document/project.ts";
import type { Line } from "../../../engine/kinds/field.ts";
import { clamp, numberOf, objectOf } from "../../../utils/loose-json.ts";
import type { RetellInfo } from "../source-info.ts";
import { RetellVariableReader } from "./variables.ts";

export const NO_LINE: Line = fixedLine("");

export function secondsOf(
  milliseconds: Json | undefined,
  unset: number,
  least = -Infinity,
  most = Infinity,
): number {
  return clamp((numberOf(milliseconds) ?? unset * 1000) / 1000, least, most);
}

/** The ids that are visible inside one flow or component of the file. */
export interface FlowScope {
  flow: Flow;
  /** The id of the Agent step or subflow that its tools belong to. */
  home: string;
  isComponent: boolean;
  /** Our id for each of the file's. */
  steps: Map<string, string>;
  tools: Map<string, LibraryItem>;
  servers: Map<string, LibraryItem>;
  /** The placeholder for each transfer agent that is not in the file. */
  transferAgents: Map<string, string>;
  /** The flow around a component. */
  outer?: FlowScope;
}

/** The project builder, with what is shared while one Retell file is read. */
export class RetellReader extends ProjectBuilder {
  override readonly variables: RetellVariableReader;
  /** Canvas notes, in the file's coordinates. */
  readonly stickies: Note[] = [];
  /** The part of the file that each round-trip patch will be measured against. */
  readonly originals = new Map<RetellInfo, JsonObject>();
  /** Our subflow for each component id. */
  readonly components = new Map<string, Flow>();
  /** The agent's own settings. */
  readonly settings: JsonObject;
  /** The Agent step that new steps belong to, while a further agent is added. */
  stepHome: string | undefined;

  constructor(base: string | Project, file: Json, settings: JsonObject) {
    super(RETELL, base);
    this.variables = new RetellVariableReader(this.project.variables, file, settings.channel === "chat");
    this.settings = settings;
  }

  scope(flow: Flow, home: string, outer?: FlowScope): FlowScope {
    const maps = { steps: new Map(), tools: new Map(), servers: new Map(), transferAgents: new Map() };
    return { flow, home, isComponent: home === flow.id, outer, ...maps };
  }

  /** An `origin` whose round-trip patch will be measured against `original`. */
  origin(original: JsonObject, info: RetellInfo = {}): JsonObject {
    this.originals.set(info, original);
    return { retell: info };
  }

  addStep(flow: Flow, step: Partial<Step> & Pick<Step, "id" | "kind">, info: RetellInfo = {}): Step {
    if (this.stepHome) info.home = this.stepHome;
    const added = this.add(this.freshId(step.id), step.kind, step.name ?? "", step.config, info, flow);
    return Object.assign(added, step.links && { links: step.links });
  }

  line(instruction: Json | undefined): Line {
    const { type, text } = objectOf(instruction);
    return {
      mode: type === "static_text" ? "fixed" : "prompt",
      text: this.template(typeof instruction === "string" ? instruction : text),
    };
  }

  /** What a node or a tool says while it runs. Retell stores the words even while speaking is off. */
  lineWhileRunning(part: JsonObject): Line {
    if (part.speak_during_execution !== true) return NO_LINE;
    const line = this.line(
      part.instruction ?? { type: part.execution_message_type, text: part.execution_message_description },
    );
    return line.text === "" ? NO_LINE : line;
  }
}
