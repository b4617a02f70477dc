import { projectVariables } from "../../../engine/kinds/variable-scope.ts";
import type { Json, JsonObject } from "../../../utils/json.ts";
import {
  CALL_LIMITS,
  DESTINATION_LIMITS,
  FILE_LIMITS,
  SETTING_LIMITS,
} from "../../../engine/document/limits.ts";
import { allSteps, mainFlow } from "../../../engine/document/lookup.ts";
import {
  createProject,
  MAIN_FLOW,
  type Condition,
  type Destination,
  type LibraryItem,
  type Position,
  type Project,
  type Step,
  type Variable,
} from "../../../engine/document/project.ts";
import { fail, succeed, type Result } from "../../../utils/result.ts";
import { reservedToolNames } from "../../../engine/kinds/catalog.ts";
import type { Line } from "../../../engine/kinds/field.ts";
import {
  hasPlaceholder,
  nameProblem,
  replacePlaceholders,
  toVariableName,
} from "../../../expression-lang/index.ts";
import { catalog } from "../../../nodes/index.ts";
import { toolName } from "../../../nodes/use-tool/tool-name.ts";
import { arrange } from "./layout.ts";
import { withKeptOnlyFor, withoutToolIds, type Imported } from "../../format.ts";
import { clamp, numberOf, objectOf, objectsOf, textOf } from "../../../utils/loose-json.ts";
import type { Dialect } from "../export/variable-names.ts";
import { NO_ADDRESS } from "../export/request.ts";
import { UniqueNames } from "../../../utils/unique-names.ts";
import { keptOn, settingsMark } from "../source-info.ts";

export function fixedLine(text: string): Line {
  return { mode: "fixed", text };
}

/** Refuses a file that is past the limit before any work is done on it. */
export function tooManySteps(count: number): Result<never> | undefined {
  return count > FILE_LIMITS.steps
    ? fail(`The flow has ${count} steps, past the limit of ${FILE_LIMITS.steps}.`)
    : undefined;
}

/** A project with one flow, as an importer builds it up. */
export class ProjectBuilder {
  readonly project: Project;
  readonly notes = new Set<string>();
  readonly #dialect: Dialect;
  readonly #ids: UniqueNames;
  readonly #destinationNames: UniqueNames;
  readonly #toolNames: UniqueNames;
  readonly #variableNames: UniqueNames;
  readonly #ours = new Map<string, string>();
  readonly #variables: Map<string, Variable>;
  readonly #items = new Map<string, LibraryItem>();
  readonly #positions = new Map<string, Position>();

  /** `base` is a new project's name, or a project to add to. `fileIds` are kept free for the file's own steps. */
  constructor(dialect: Dialect, base: string | Project, fileIds: Iterable<string> = []) {
    this.project =
      typeof base === "string"
        ? createProject({ name: base, flows: [{ id: MAIN_FLOW, name: "Main" }] })
        : (JSON.parse(JSON.stringify(base)) as Project);
    const { variables, destinations, library, layout } = this.project;
    this.#dialect = dialect;
    this.#ids = new UniqueNames([
      ...fileIds,
      ...[...allSteps(this.project), ...destinations, ...library].map(({ id }) => id),
    ]);
    this.#destinationNames = new UniqueNames(
      destinations.map(({ name }) => name),
      " ",
    );
    this.#toolNames = new UniqueNames(
      library.map(({ name }) => name),
      "_",
    );
    this.#variables = new Map(variables.map((variable) => [variable.name, variable]));
    this.#variableNames = new UniqueNames(this.#variables.keys(), "_");
    for (const variable of variables)
      this.#ours.set(textOf(keptOn(variable, dialect.id).name) || variable.name, variable.name);
    for (const [id, position] of Object.entries(layout.positions)) this.#positions.set(id, position);
  }

  get steps(): Step[] {
    return mainFlow(this.project).steps;
  }

  freshId(wanted: string): string {
    return this.#ids.take(wanted);
  }

  /** The file's own id, unless no step may have it. */
  fileId(id: string): string {
    return id === "" || id === "__proto__" ? this.freshId("step") : id;
  }

  add(id: string, kind: string, name: string, config: JsonObject = {}, kept?: JsonObject): Step {
    const step: Step = {
      id,
      kind,
      name,
      config,
      links: {},
      ...(kept && { origin: { [this.#dialect.id]: kept } }),
    };
    this.steps.push(step);
    return step;
  }

  /** A step that the file only implies. */
  addImplied(wantedId: string, kind: string, name: string, config: JsonObject = {}, kept?: JsonObject): Step {
    return this.add(this.freshId(wantedId), kind, name, config, kept);
  }

  place(step: Step, position: Json | undefined): void {
    const [x, y] = [numberOf(objectOf(position).x), numberOf(objectOf(position).y)];
    if (x !== undefined && y !== undefined)
      this.#positions.set(step.id, { x: clamp(x, -1e6, 1e6), y: clamp(y, -1e6, 1e6) });
  }

  /** A target that the file lacks stays as a dangling link, which the checker reports. */
  condition(step: Step, condition: Condition, to: string): void {
    const isTaken = (id: string): boolean =>
      ["", "__proto__", "next", "otherwise", "silence", "failed"].includes(id) ||
      Object.hasOwn(step.links, id);
    let { id } = condition;
    while (isTaken(id)) id = this.freshId(`${condition.id}-if`);
    (step.conditions ??= []).push({ ...condition, id });
    step.links[id] = to;
  }

  destination(name: string, fields: Partial<Destination>): Destination {
    const unique = this.#destinationNames.take(name.slice(0, DESTINATION_LIMITS.name - 6) || "Destination");
    const id = this.freshId("destination");
    const destination: Destination = {
      id,
      name: unique,
      whenToUse: "",
      type: "phone",
      live: "",
      test: "",
      ...fields,
    };
    this.project.destinations.push(destination);
    return destination;
  }

  /** A number or a SIP address, either of which may come from a variable. */
  dialled(name: string, address: string, extension: string): Destination {
    const type = hasPlaceholder(address) ? "variable" : /^sips?:/i.test(address) ? "sip" : "phone";
    const live = type === "phone" ? address.replace(/[\s().-]/g, "") : this.template(address);
    return this.destination(name || address, { type, live, ...(extension && { extension }) });
  }

  /** Links a Transfer to the exit that `step`'s transfer tool has for its destination, whose id is returned. */
  offer(step: Step, transfer: Step, when: string): string {
    const id = textOf(transfer.config.destination);
    const destination = this.project.destinations.findLast((candidate) => candidate.id === id) as Destination;
    destination.whenToUse = when.slice(0, DESTINATION_LIMITS.whenToUse);
    if (destination.whenToUse !== when) {
      destination.origin = { [this.#dialect.id]: { whenToUse: when } };
      this.notes.add(
        `When to use ${destination.name} is cut to ${DESTINATION_LIMITS.whenToUse} characters here. An export has all of it until you edit it.`,
      );
    }
    step.links[`to:${id}`] = transfer.id;
    return id;
  }

  /** A definition that the file repeats is one item. */
  libraryItem(kind: string, theirs: string, config: JsonObject, kept: JsonObject): LibraryItem {
    const key = JSON.stringify([kind, theirs, config, kept]);
    const known = this.#items.get(key);
    if (known) return known;
    const isReserved = reservedToolNames(catalog).has(toolName(theirs));
    const name = this.#toolNames.take(isReserved ? `${theirs}_tool` : theirs || "tool");
    const renamed = theirs !== "" && name !== theirs ? { name: { ours: name, theirs } } : {};
    const origin = { [this.#dialect.id]: { ...kept, ...renamed } };
    const item = { id: this.freshId("tool"), kind, name, config, origin };
    this.project.library.push(item);
    this.#items.set(key, item);
    // The project's timeout must not cut a tool's own short.
    const { settings } = this.project;
    settings.toolTimeoutSeconds = Math.max(settings.toolTimeoutSeconds, numberOf(config.timeoutSeconds) ?? 0);
    return item;
  }

  /** The URL for a tool that runs somewhere that the file does not name. */
  noAddress(tool: string): string {
    this.declare(this.variable(NO_ADDRESS.slice(2, -2)), { input: true });
    this.notes.add(
      `The file gives no web address for the tool ${tool}. Simulated calls offer it, and live calls and other runtimes need its URL.`,
    );
    return NO_ADDRESS;
  }

  /** Records the tools that a step has only by id. */
  nameMissingTools(step: Step, ids: readonly Json[]): void {
    if (ids.length === 0) return;
    const missingTools = ids.map(textOf).map((id) => ({ type: "tool", id, name: id }));
    step.origin = { ...step.origin, missingTools };
    this.notes.add(`${step.name} names tools by id. Simulated calls offer each once you add its file.`);
  }

  namingTool(ids: readonly string[]): Step[] {
    return this.steps.filter(({ origin }) =>
      objectsOf(origin?.missingTools).some(({ id }) => ids.includes(textOf(id))),
    );
  }

  /** Attaches a library item wherever one of its ids is named. `paths` lead to the lists of ids in an `origin`. */
  attachInstead(
    ids: readonly string[],
    item: string,
    paths: readonly string[],
    sayWhileRunning?: string,
  ): void {
    for (const step of this.namingTool(ids)) {
      (step.tools ??= []).push({ id: item, kind: "use-tool", config: { item }, sayWhileRunning });
      step.origin = withoutToolIds(step.origin, ids, paths);
    }
    this.project.origin &&= withoutToolIds(this.project.origin, ids, paths);
  }

  /** Records parts of a step that only an export to the same vendor has. */
  keepOnlyForVendor(step: Step, parts: readonly string[]): void {
    step.origin = withKeptOnlyFor(step.origin, this.#dialect.id, parts);
  }

  /** Our name for one of the file's variables. */
  variable(theirs: string): string {
    const known = this.#ours.get(theirs);
    if (known) return known;
    const fact = this.#dialect.facts.get(theirs);
    const isLegal = nameProblem(theirs) === undefined;
    const name = this.#variableNames.take(isLegal ? theirs : toVariableName(theirs.slice(0, 60)));
    this.#ours.set(theirs, name);
    if (fact) this.declare(name, { fact, type: fact === "duration_ms" ? "number" : "text" });
    else if (this.#dialect.supplies?.test(theirs)) this.declare(name, { input: true });
    if (name !== theirs) this.declare(name, { origin: { [this.#dialect.id]: { name: theirs } } });
    return name;
  }

  declare(name: string, fields: Partial<Variable>): void {
    const variable = this.#variables.get(name) ?? { name, type: "any" };
    this.#variables.set(name, { ...variable, ...fields });
  }

  typeOf(name: string): Variable["type"] {
    return this.#variables.get(name)?.type ?? "any";
  }

  /** `locals` are a tool's arguments, which are no variables. */
  template(text: Json | undefined, locals?: ReadonlySet<string>): string {
    return replacePlaceholders(textOf(text), ({ type, name }, written) =>
      type === "secret" || name === "" || locals?.has(name) ? written : `{{${this.variable(name)}}}`,
    );
  }

  /** A row of Extract or Collect, from a JSON Schema. */
  wanted(name: string, { type, description, enum: allowed }: JsonObject): JsonObject {
    const ours = type === "number" || type === "integer" ? "number" : type === "boolean" ? "boolean" : "text";
    const choices = Array.isArray(allowed) ? allowed.filter((choice) => typeof choice === "string") : [];
    return { variable: this.variable(name), type: ours, description: this.template(description), choices };
  }

  longestCall(seconds: Json | undefined, usual: number): void {
    const { min, max } = SETTING_LIMITS.longestCallSeconds;
    this.project.settings.longestCallSeconds = clamp(numberOf(seconds) ?? usual, min, max);
  }

  /** What the file reads and never sets is declared with no value, so that the checker warns of it. */
  #declareUnset(): void {
    const project = {
      ...this.project,
      flows: [...this.project.flows],
      variables: [...this.#variables.values()],
    };
    const known = projectVariables({ project, catalog });
    for (const name of this.#ours.values()) if (!known.has(name)) this.declare(name, {});
  }

  /** `kept` is for a new project. One that was added to keeps what it had. */
  finish(kept?: JsonObject): Result<Imported> {
    const flow = mainFlow(this.project);
    const refusal = tooManySteps(flow.steps.length);
    if (refusal) return refusal;
    if (
      kept &&
      flow.steps.filter(({ kind, config }) => kind === "agent" && !config.isTransferAgent).length > 1
    )
      this.notes.add(
        `A call simulated here makes at most ${CALL_LIMITS.handOffs} hand-offs between agents. The file sets no such limit.`,
      );
    this.#declareUnset();
    const project: Project = {
      ...this.project,
      flows: [...this.project.flows],
      variables: [...this.#variables.values()],
      ...(kept && { origin: { [this.#dialect.id]: { ...kept, settings: settingsMark(this.project) } } }),
    };
    const { positions } = arrange({ project, catalog }, flow, this.#positions);
    const layout = {
      ...project.layout,
      positions: { ...project.layout.positions, ...Object.fromEntries(positions) },
    };
    return succeed({ project: { ...project, layout }, notes: [...this.notes] });
  }
}
