import { renameInTemplate, renameVariable } from "../../expression-lang/index.ts";
import { projectVariables } from "../kinds/variable-scope.ts";
import { boundsOf } from "../diagram/geometry.ts";
import { freeName } from "../../utils/unique-names.ts";
import { isJsonObject, withValueAt } from "../../utils/json.ts";
import { allSteps, findFlow, flowOfStep, mainFlow, positionOf, notesOf } from "../document/lookup.ts";
import type { Flow, Position, Project, Step } from "../document/project.ts";
import { exitsOf } from "../kinds/exits.ts";
import type { ReferenceTarget } from "../kinds/field.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { startOf } from "../kinds/traits.ts";
import { destinationUsages, libraryUsages, usagesOf, type Usage } from "../kinds/usages.ts";
import { canEnter } from "./links.ts";
import { addNotes } from "./notes.ts";
import { addSteps, redirectLinks } from "./steps.ts";
import { moveSteps } from "../diagram/move-steps.ts";

export interface PasteOptions {
  flowId: string;
  /** Where the top left corner of what was copied goes. */
  at: Position;
  newId(): string;
  /** The steps were copied from this project, so they keep using its destinations, library and subflows. */
  fromHere?: boolean;
}

export interface Pasted {
  project: Project;
  steps: string[];
  notes: string[];
  /** Parts renamed because a different one already had their name. */
  renamed: { from: string; to: string }[];
}

type Named = { id: string; name: string };

/** Equal for parts that differ only in their names, their ids and the ids of their steps. */
function contentOf(part: Named & { steps?: Step[] }): string {
  const indexes = new Map(part.steps?.map(({ id }, index) => [id, index]));
  return JSON.stringify({ ...part, id: "", name: "" }, (_, value: unknown) => {
    if (typeof value === "string") return indexes.get(value) ?? value;
    return isJsonObject(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  });
}

/** Imports a clipping's parts into a project on demand, each at most once. */
class Arrival {
  project: Project;
  readonly renamed: Pasted["renamed"] = [];
  readonly stepIds: Map<string, string>;
  readonly #from: ProjectContext;
  readonly #options: PasteOptions;
  readonly #variables = new Map<string, string>();
  readonly #parts = new Map<Named, string>();

  constructor(ctx: ProjectContext, clipping: Project, options: PasteOptions) {
    this.project = ctx.project;
    this.#from = { ...ctx, project: clipping };
    this.#options = options;
    this.stepIds = new Map(allSteps(clipping).map(({ id }) => [id, options.newId()]));
    this.#bringVariables(ctx);
    const secrets = clipping.secrets.filter(
      ({ name }) => !ctx.project.secrets.some((own) => own.name === name),
    );
    if (secrets.length > 0)
      this.project = { ...this.project, secrets: [...this.project.secrets, ...secrets] };
  }

  /** A variable of the same name is shared, unless it holds another type. */
  #bringVariables(ctx: ProjectContext): void {
    const clipped = this.#from.project.variables;
    if (clipped.length === 0) return;
    const known = projectVariables(ctx);
    for (const variable of clipped) {
      const clashes = (name: string): boolean => {
        const type = known.get(name)?.type ?? "any";
        if (name !== variable.name && clipped.some((other) => other.name === name)) return true;
        return !this.#options.fromHere && type !== "any" && variable.type !== "any" && type !== variable.type;
      };
      const name = freeName(variable.name, clashes, "_");
      if (name !== variable.name) {
        this.#variables.set(variable.name, name);
        this.renamed.push({ from: variable.name, to: name });
      }
      if (!known.has(name))
        this.project = { ...this.project, variables: [...this.project.variables, { ...variable, name }] };
    }
  }

  #rewrite<T>(holder: T, usages: readonly Usage[]): T {
    return usages.reduce((result, usage) => {
      const text = this.#textOf(usage);
      return text === usage.text ? result : withValueAt(result, usage.path, text);
    }, holder);
  }

  #textOf(usage: Usage): string {
    if (usage.type === "reference") return this.#idOf(usage.to, usage.text);
    if (usage.type === "variable") return this.#variables.get(usage.text) ?? usage.text;
    const rename = usage.type === "template" ? renameInTemplate : renameVariable;
    return [...this.#variables].reduce((text, [from, to]) => rename(text, from, to), usage.text);
  }

  #idOf(target: ReferenceTarget, id: string): string {
    const { catalog } = this.#from;
    switch (target) {
      case "agent": {
        // An agent inside a subflow that is shared, and so not copied, keeps its id.
        const flow = flowOfStep(this.#from.project, id);
        const shared = this.#options.fromHere && flow !== mainFlow(this.#from.project);
        return shared ? id : (this.stepIds.get(id) ?? id);
      }
      case "destination":
        return this.#bring("destinations", id, (part) => this.#rewrite(part, destinationUsages(part)));
      case "library":
        return this.#bring("library", id, (part) => this.#rewrite(part, libraryUsages(catalog, part)));
      case "subflow":
        return this.#bring("flows", id, (flow) => ({
          ...flow,
          steps: flow.steps.map((step) => this.step(step)),
        }));
    }
  }

  /** A part's id in the target project: that of an equal part of the same name, or of a new copy. */
  #bring<Key extends "destinations" | "library" | "flows">(
    key: Key,
    id: string,
    rewritten: (part: Project[Key][number]) => Named,
  ): string {
    const here = (): readonly Named[] => this.project[key];
    const original = (this.#from.project[key] as Named[]).find((part) => part.id === id);
    if (!original || (this.#options.fromHere && here().some((part) => part.id === id))) return id;
    const brought = this.#parts.get(original);
    if (brought !== undefined) return brought;

    // Set first, since a subflow may lead back to itself.
    const newId = this.#options.newId();
    this.#parts.set(original, newId);
    const part = rewritten(original as Project[Key][number]);
    const content = contentOf(part);
    const namesake = (name: string): Named | undefined => here().find((other) => other.name === name);
    const differs = (other: Named | undefined): boolean =>
      other !== undefined && contentOf(other) !== content;
    const name = freeName(
      part.name,
      (each) => differs(namesake(each)),
      /^[a-z\d_]+$/.test(part.name) ? "_" : " ",
    );
    if (name !== part.name) this.renamed.push({ from: part.name, to: name });
    const twin = namesake(name);
    if (twin) this.#parts.set(original, twin.id);
    else this.project = { ...this.project, [key]: [...here(), { ...part, id: newId, name }] };
    return twin?.id ?? newId;
  }

  step(original: Step): Step {
    const { catalog } = this.#from;
    const rewritten = this.#rewrite(original, usagesOf(catalog, original));
    const step = {
      ...redirectLinks(rewritten, (target) => this.stepIds.get(target)),
      id: this.stepIds.get(original.id) ?? original.id,
    };
    if (rewritten === original) return step;
    // An exit can be named after a destination, whose id may have changed. The order of exits has not.
    const before = exitsOf(this.#from, original).map(({ id }) => id);
    const after = exitsOf({ catalog, project: this.project }, step);
    const links = Object.entries(step.links).map(([exit, to]) => [
      after[before.indexOf(exit)]?.id ?? exit,
      to,
    ]);
    return { ...step, links: Object.fromEntries(links) as Step["links"] };
  }

  /** Positions a copied flow's cards and notes in `flowId`. Returns the ids of the notes. */
  arrange(flow: Flow, flowId: string, shift: Position): string[] {
    const { project: clipping } = this.#from;
    const shifted = ({ x, y }: Position): Position => ({
      x: Math.round(x + shift.x),
      y: Math.round(y + shift.y),
    });
    const moves = flow.steps.flatMap(({ id }): [string, Position][] => {
      const position = positionOf(clipping, id);
      return position ? [[this.stepIds.get(id) ?? id, shifted(position)]] : [];
    });
    const notes = notesOf(clipping, flow.id).map((note) => ({
      ...note,
      ...shifted(note),
      id: this.#options.newId(),
      flow: flowId,
    }));
    this.project = addNotes(moveSteps(this.project, new Map(moves)), notes);
    return notes.map(({ id }) => id);
  }

  arrangeSubflows(before: Project): void {
    for (const flow of this.#from.project.flows.slice(1)) {
      const id = this.#parts.get(flow);
      if (id !== undefined && !findFlow(before, id)) this.arrange(flow, id, { x: 0, y: 0 });
    }
  }
}

/** The top left corner of what was copied. */
function cornerOf(clipping: Project): Position {
  const flow = mainFlow(clipping);
  const { x, y } = boundsOf([
    ...flow.steps.flatMap(({ id }) => positionOf(clipping, id) ?? []),
    ...notesOf(clipping, flow.id),
  ]);
  return { x, y };
}

/** Adds the first flow of a clipping to a flow, under new ids, with whatever it needs that is not here yet. */
export function paste(ctx: ProjectContext, clipping: Project, options: PasteOptions): Pasted {
  const target = findFlow(ctx.project, options.flowId);
  if (!target) return { project: ctx.project, steps: [], notes: [], renamed: [] };
  const clipped = mainFlow(clipping);
  const arrival = new Arrival(ctx, clipping, options);
  const hasStart = startOf(ctx, target) !== undefined;
  const steps = clipped.steps
    .filter((step) => !hasStart || canEnter(ctx, step))
    .map((step) => arrival.step(step));
  arrival.project = addSteps(arrival.project, target.id, steps);
  const corner = cornerOf(clipping);
  const notes = arrival.arrange(clipped, target.id, {
    x: options.at.x - corner.x,
    y: options.at.y - corner.y,
  });
  arrival.arrangeSubflows(ctx.project);
  return { project: arrival.project, steps: steps.map(({ id }) => id), notes, renamed: arrival.renamed };
}
