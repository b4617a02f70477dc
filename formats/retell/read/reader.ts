import type { Json, JsonObject } from "../../../utils/json.ts";
import { allSteps } from "../../../engine/document/lookup.ts";
import type {
  Destination,
  Flow,
  LibraryItem,
  Note,
  Position,
  Project,
  Step,
} from "../../../engine/document/project.ts";
import type { Line } from "../../../engine/kinds/field.ts";
import type { Missing } from "../../format.ts";
import { clamp, numberOf, objectOf } from "../../../utils/loose-json.ts";
import { UniqueNames } from "../../../utils/unique-names.ts";
import type { RetellInfo } from "../source-info.ts";
import { VariableReader } from "./variables.ts";

export const NO_LINE: Line = { mode: "fixed", text: "" };

export function secondsOf(
  milliseconds: Json | undefined,
  unset: number,
  least: number,
  most: number,
): number {
  return clamp((numberOf(milliseconds) ?? unset * 1000) / 1000, least, most);
}

/** A flow or component of the file, while its nodes are read. */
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

/** Gathers what one file adds to a project, with ids that clash with nothing already there. */
export class RetellReader {
  readonly flows: Flow[];
  readonly destinations: Destination[];
  readonly library: LibraryItem[];
  readonly stickies: Note[] = [];
  /** Where the file puts each card, in its own measure. */
  readonly positions = new Map<string, Position>();
  readonly notes = new Set<string>();
  /** The part of the file that each mark is measured against. */
  readonly originals = new Map<RetellInfo, JsonObject>();
  /** Our subflow for each component id. */
  readonly components = new Map<string, Flow>();
  /** What has been made once and is used again, by a key that describes it. */
  readonly made = new Map<string, string>();
  readonly variables: VariableReader;
  readonly stepIds: UniqueNames;
  /** For flows, destinations, library items and notes. */
  readonly ids: UniqueNames;
  readonly destinationNames: UniqueNames;
  /** The agent's own settings. */
  readonly settings: JsonObject;
  /** Set while a further agent is added: its steps are marked as its own. */
  stepHome: string | undefined;

  constructor(project: Project, file: Json, settings: JsonObject) {
    const { flows, destinations, library, layout } = project;
    this.flows = flows.map((flow) => ({ ...flow, steps: [...flow.steps] }));
    this.destinations = [...destinations];
    this.library = [...library];
    this.variables = new VariableReader(project.variables, file);
    this.stepIds = new UniqueNames(allSteps(project).map(({ id }) => id));
    this.ids = new UniqueNames([...flows, ...destinations, ...library, ...layout.notes].map(({ id }) => id));
    this.destinationNames = new UniqueNames(
      destinations.map(({ name }) => name),
      " ",
    );
    this.settings = settings;
  }

  scope(flow: Flow, home: string, outer?: FlowScope): FlowScope {
    const maps = { steps: new Map(), tools: new Map(), servers: new Map(), transferAgents: new Map() };
    return { flow, home, isComponent: home === flow.id, outer, ...maps };
  }

  /** An `origin` whose residue will be measured against `original`. */
  origin(original: JsonObject, info: RetellInfo = {}): JsonObject {
    this.originals.set(info, original);
    return { retell: info };
  }

  /** Adds a step that the file has no node for. */
  addStep(
    flow: Flow,
    step: Partial<Step> & Pick<Step, "id" | "kind">,
    info: RetellInfo = {},
    missing?: Missing,
  ): Step {
    const id = this.stepIds.take(step.id);
    const origin = {
      retell: Object.assign(info, this.stepHome && { home: this.stepHome }),
      ...(missing && { missing }),
    };
    const added = { name: "", config: {}, links: {}, ...step, id, origin };
    flow.steps.push(added);
    return added;
  }

  template(value: Json | undefined): string {
    return this.variables.template(value);
  }

  line(instruction: Json | undefined): Line {
    const { type, text } = objectOf(instruction);
    return {
      mode: type === "static_text" ? "fixed" : "prompt",
      text: this.template(typeof instruction === "string" ? instruction : text),
    };
  }

  /** What a node or a tool says while it runs. Its words count only while they are switched on. */
  lineWhileRunning(part: JsonObject): Line {
    if (part.speak_during_execution !== true) return NO_LINE;
    const line = this.line(
      part.instruction ?? { type: part.execution_message_type, text: part.execution_message_description },
    );
    return line.text === "" ? NO_LINE : line;
  }
}
