import type { Problem } from "../document/problem.ts";
import { assignmentsOf } from "../kinds/variable-scope.ts";
import { type Path, withValueAt, updateValueAt } from "../../utils/json.ts";
import { memoizeLast } from "../../utils/weak-cache.ts";
import { allSteps } from "../document/lookup.ts";
import type { LibraryItem, Project, Step } from "../document/project.ts";
import { configOf, kindOf, stepName } from "../kinds/catalog.ts";
import type { Form, ReferenceTarget } from "../kinds/field.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { agentOf } from "../kinds/traits.ts";
import { destinationUsages, libraryUsages, type Usage, usagesOf, variablesReadBy } from "../kinds/usages.ts";
import { updateConfig } from "./config.ts";

/** A step, destination or library item, with its usages. */
interface Holder {
  location: { step: string } | { subject: NonNullable<Problem["subject"]> };
  name: string;
  usages: readonly Usage[];
  /** Names that shadow variables in its templates, such as a tool's arguments. */
  locals: readonly string[];
}

/** One place where a variable, destination or library item is used. */
export interface Use extends Omit<Holder, "usages"> {
  /** The field's label. */
  label: string;
  /** Undefined where a step sets a variable under a fixed name. */
  path?: Path;
  sets: boolean;
}

function localsOf({ catalog }: ProjectContext, item: LibraryItem): readonly string[] {
  const kind = catalog.libraryKinds.get(item.kind);
  return kind?.locals?.(configOf(kind, item)) ?? [];
}

function stepHolders({ project, catalog }: ProjectContext): Holder[] {
  return allSteps(project).map((step) => ({
    location: { step: step.id },
    name: stepName(catalog, step),
    usages: usagesOf(catalog, step),
    locals: [],
  }));
}

function partHolders(ctx: ProjectContext): Holder[] {
  const { project, catalog } = ctx;
  return [
    ...project.destinations.map((destination): Holder => ({
      location: { subject: { type: "destination", id: destination.id } },
      name: destination.name,
      usages: destinationUsages(destination),
      locals: [],
    })),
    ...project.library.map((item): Holder => ({
      location: { subject: { type: "library", id: item.id } },
      name: item.name,
      usages: libraryUsages(catalog, item),
      locals: localsOf(ctx, item),
    })),
  ];
}

function gather(
  ctx: ProjectContext,
  namesIn: (usage: Usage, locals: readonly string[]) => readonly string[],
): Map<string, Use[]> {
  const uses = new Map<string, Use[]>();
  for (const { location, name, usages, locals } of [...stepHolders(ctx), ...partHolders(ctx)])
    for (const usage of usages) {
      const { label, path, type } = usage;
      for (const used of new Set(namesIn(usage, locals)))
        add(uses, used, { location, name, locals, label, path, sets: type === "variable" });
    }
  return uses;
}

function add(uses: Map<string, Use[]>, name: string, use: Use): void {
  if (!uses.get(name)?.push(use)) uses.set(name, [use]);
}

export function variablesNamedBy(usage: Usage, locals: readonly string[]): readonly string[] {
  return usage.type === "variable"
    ? [usage.text]
    : variablesReadBy(usage).filter((name) => !locals.includes(name));
}

/** A use that no field of the step spells out. */
function implicitUse({ catalog }: ProjectContext, step: Step, sets: boolean): Use {
  return { location: { step: step.id }, name: stepName(catalog, step), label: "By itself", locals: [], sets };
}

/** Where each variable is read or set, by name. */
export const variableUses = memoizeLast((ctx: ProjectContext): ReadonlyMap<string, Use[]> => {
  const uses = gather(ctx, variablesNamedBy);
  for (const step of allSteps(ctx.project)) {
    const usages = usagesOf(ctx.catalog, step);
    for (const { name } of assignmentsOf(ctx, step))
      if (!usages.some(({ type, text }) => type === "variable" && text === name))
        add(uses, name, implicitUse(ctx, step, true));
  }
  return uses;
});

/** Where each destination, library item, subflow or agent is picked, by id. */
export function referenceUses(ctx: ProjectContext, to: ReferenceTarget): ReadonlyMap<string, Use[]> {
  const uses = gather(ctx, (usage) => (usage.type === "reference" && usage.to === to ? [usage.text] : []));
  const unpicked = to === "library" ? ctx.project.library.filter((item) => servesEveryAgent(ctx, item)) : [];
  for (const item of unpicked)
    for (const step of allSteps(ctx.project).filter((other) => agentOf(ctx, other)))
      add(uses, item.id, implicitUse(ctx, step, false));
  return uses;
}

/** An item that no form can reference, such as the contacts, is implicitly used by every agent. */
function servesEveryAgent({ catalog }: ProjectContext, { kind }: LibraryItem): boolean {
  const fields = [...catalog.kinds.values()].flatMap(({ form }) => Object.values(form));
  return (
    catalog.libraryKinds.has(kind) && !fields.some((field) => "kinds" in field && field.kinds?.includes(kind))
  );
}

/** The new text of a usage. `undefined` empties the field, or takes the entry out of its list. */
type Rewrite = (usage: Usage, locals: readonly string[]) => string | undefined;

function mapped<T>(list: T[], change: (item: T) => T): T[] {
  const changed = list.map(change);
  return changed.every((item, index) => item === list[index]) ? list : changed;
}

/** Rewrites usages throughout the project, with structural sharing. */
export function rewriteUsages(ctx: ProjectContext, rewrite: Rewrite): Project {
  const { project, catalog } = ctx;

  function rewritten<T>(
    holder: T,
    usages: readonly Usage[],
    formAt: (path: Path) => Form | undefined,
    locals: readonly string[] = [],
  ): T {
    // In reverse, so that removing a list entry does not shift those still to be visited.
    return usages.reduceRight((before, usage) => {
      const text = rewrite(usage, locals);
      if (text === usage.text) return before;
      const inside = usage.path.indexOf("config") + 1;
      if (inside === 0) return withValueAt(before, usage.path, text);
      const base = usage.path.slice(0, inside);
      return updateValueAt(before, base, (config) =>
        updateConfig(formAt(base) ?? {}, config, usage.path.slice(inside), () => text),
      );
    }, holder);
  }

  const inStep = (step: Step): Step =>
    rewritten(step, usagesOf(catalog, step), ([part, index]) =>
      part === "tools"
        ? catalog.kinds.get(step.tools?.[Number(index)]?.kind ?? "")?.form
        : kindOf(catalog, step).form,
    );
  return {
    ...project,
    flows: mapped(project.flows, (flow) => withValueAt(flow, ["steps"], mapped(flow.steps, inStep))),
    destinations: mapped(project.destinations, (destination) =>
      rewritten(destination, destinationUsages(destination), () => undefined),
    ),
    library: mapped(project.library, (item) =>
      rewritten(
        item,
        libraryUsages(catalog, item),
        () => catalog.libraryKinds.get(item.kind)?.form,
        localsOf(ctx, item),
      ),
    ),
  };
}
