import { CALL_LIMITS, FILE_LIMITS, SETTING_LIMITS } from "../../../engine/document/limits.ts";
import { allSteps, mainFlow } from "../../../engine/document/lookup.ts";
import {
  createProject,
  MAIN_FLOW,
  type Condition,
  type Flow,
  type Position,
  type Project,
  type Step,
} from "../../../engine/document/project.ts";
import type { Line } from "../../../engine/kinds/field.ts";
import { catalog } from "../../../nodes/index.ts";
import type { Json, JsonObject } from "../../../utils/json.ts";
import { clamp, numberOf, objectOf } from "../../../utils/loose-json.ts";
import { fail, succeed, type Result } from "../../../utils/result.ts";
import { UniqueNames } from "../../../utils/unique-names.ts";
import type { Imported } from "../../format.ts";
import type { Dialect } from "../dialect.ts";
import { addSourceInfo, settingsFingerprint } from "../source-info.ts";
import { arrange } from "./layout.ts";
import { VariableReader } from "./variables.ts";

/** Exit ids that no condition may take. */
const RESERVED_EXITS = ["", "__proto__", "next", "otherwise", "silence", "failed"];
const FARTHEST = 1e7;

export function fixedLine(text: string): Line {
  return { mode: "fixed", text };
}

/** Refuses a file that is past the limit before any work is done on it. */
export function tooManySteps(count: number): Result<never> | undefined {
  return count > FILE_LIMITS.steps
    ? fail(`The flow has ${count} steps, past the limit of ${FILE_LIMITS.steps}.`)
    : undefined;
}

/** The mutable project that an importer fills in, with ids and names that clash with nothing already in it. */
export class ProjectBuilder {
  readonly dialect: Dialect;
  readonly project: Project;
  /** What to tell the user about the import. */
  readonly notes = new Set<string>();
  readonly variables: VariableReader;
  /** Where the file puts each step, in its own coordinates. */
  readonly positions = new Map<string, Position>();
  /** Ids for flows, destinations, library items and canvas notes. */
  readonly ids: UniqueNames;
  readonly destinationNames: UniqueNames;
  readonly toolNames: UniqueNames;
  readonly #stepIds: UniqueNames;
  readonly #made = new Map<string, unknown>();

  /** `base` is a new project's name, or a project to copy and add to. `fileIds` are reserved for the file's own steps. */
  constructor(dialect: Dialect, base: string | Project, fileIds: Iterable<string> = []) {
    this.dialect = dialect;
    this.project =
      typeof base === "string"
        ? createProject({ name: base, flows: [{ id: MAIN_FLOW, name: "Main" }] })
        : (JSON.parse(JSON.stringify(base)) as Project);
    const { variables, flows, destinations, library, layout } = this.project;
    const namesOf = (parts: readonly { name: string }[]): string[] => parts.map(({ name }) => name);
    this.variables = new VariableReader(dialect, variables);
    this.#stepIds = new UniqueNames([...fileIds, ...allSteps(this.project).map(({ id }) => id)]);
    this.ids = new UniqueNames([...flows, ...destinations, ...library, ...layout.notes].map(({ id }) => id));
    this.destinationNames = new UniqueNames(namesOf(destinations), " ");
    this.toolNames = new UniqueNames(namesOf(library), "_");
  }

  /** The steps of the main flow. */
  get steps(): Step[] {
    return mainFlow(this.project).steps;
  }

  freshId(wanted: string): string {
    return this.#stepIds.take(wanted);
  }

  /** The file's own id for a step, unless no step may have it. */
  fileId(id: string): string {
    return id === "" || id === "__proto__" ? this.freshId("step") : id;
  }

  /** `info` is the step's source info. */
  add(id: string, kind: string, name: string, config: JsonObject = {}, info?: JsonObject, flow?: Flow): Step {
    const step: Step = {
      id,
      kind,
      name,
      config,
      links: {},
      ...(info && { origin: { [this.dialect.id]: info } }),
    };
    (flow?.steps ?? this.steps).push(step);
    return step;
  }

  /** Adds a step that has no node of its own in the file. */
  addImplied(wantedId: string, kind: string, name: string, config: JsonObject = {}, info?: JsonObject): Step {
    return this.add(this.freshId(wantedId), kind, name, config, info);
  }

  place(step: Step, position: Json | undefined): void {
    const [x, y] = [numberOf(objectOf(position).x), numberOf(objectOf(position).y)];
    if (x !== undefined && y !== undefined)
      this.positions.set(step.id, { x: clamp(x, -FARTHEST, FARTHEST), y: clamp(y, -FARTHEST, FARTHEST) });
  }

  /** A target that the file lacks stays as a dangling link, which the checker reports. */
  condition(step: Step, condition: Condition, to: string): void {
    let { id } = condition;
    while (RESERVED_EXITS.includes(id) || Object.hasOwn(step.links, id))
      id = this.freshId(`${condition.id}-if`);
    (step.conditions ??= []).push({ ...condition, id });
    step.links[id] = to;
  }

  /** Makes one part for a definition that the file repeats. */
  once<T>(definition: Json, make: () => T): T {
    const key = JSON.stringify(definition);
    if (!this.#made.has(key)) this.#made.set(key, make());
    return this.#made.get(key) as T;
  }

  template(text: Json | undefined, locals?: ReadonlySet<string>): string {
    return this.variables.template(text, locals);
  }

  longestCall(seconds: Json | undefined, fallback: number): void {
    const { min, max } = SETTING_LIMITS.longestCallSeconds;
    this.project.settings.longestCallSeconds = clamp(numberOf(seconds) ?? fallback, min, max);
  }

  /** The project with its variables declared. Derived data is cached by identity, so this is a new object. */
  build(): Project {
    const project = { ...this.project, flows: [...this.project.flows] };
    return { ...project, variables: this.variables.declarations(project) };
  }

  /** Builds the project and lays out its main flow. `info` is the source info of a new project. */
  finish(info?: JsonObject): Result<Imported> {
    const refusal = tooManySteps(this.steps.length);
    if (refusal) return refusal;
    if (info)
      addSourceInfo(this.project, this.dialect, { ...info, settings: settingsFingerprint(this.project) });
    if (
      info &&
      this.steps.filter(({ kind, config }) => kind === "agent" && !config.isTransferAgent).length > 1
    )
      this.notes.add(
        `A call simulated here makes at most ${CALL_LIMITS.handOffs} hand-offs between agents. The file sets no such limit.`,
      );
    const project = this.build();
    const given = new Map([...Object.entries(project.layout.positions), ...this.positions]);
    const arranged = arrange({ project, catalog }, mainFlow(project), given).positions;
    const positions = { ...project.layout.positions, ...Object.fromEntries(arranged) };
    return succeed({
      project: { ...project, layout: { ...project.layout, positions } },
      notes: [...this.notes],
    });
  }
}
