import { WeakCache } from "../../utils/weak-cache.ts";
import { check, nameProblem, type Scope, type Value, type ValueType } from "../../expression-lang/index.ts";
import { allSteps } from "../document/lookup.ts";
import type { Project, Step, Variable } from "../document/project.ts";
import { configOf, kindOf } from "./catalog.ts";
import type { ProjectContext } from "./kind.ts";
import { attachedTools } from "./traits.ts";
import { usagesOf } from "./usages.ts";

export interface KnownVariable {
  name: string;
  type: ValueType | "any";
  declared?: Variable;
  /** The ids of the steps that set it. */
  setBy: string[];
}

/** Every project has these without declaring them. */
export const BUILT_IN_VARIABLES: readonly Variable[] = [
  { name: "caller_number", type: "text", fact: "caller_number", description: "The caller's phone number" },
];

export interface Assignment {
  name: string;
  type: ValueType | "any";
  /** The expression that gives the value, where there is one. */
  source?: string;
  /** Every value that it can assign, if known. */
  values?: readonly Value[];
}

/** The variables that a step and its tools can set. */
export function assignmentsOf(ctx: ProjectContext, step: Step): Assignment[] {
  const kind = kindOf(ctx.catalog, step);
  const assignments: Assignment[] = [...(kind.sets?.(configOf(kind, step), ctx) ?? [])];
  for (const tool of attachedTools(ctx, step))
    assignments.push(...(tool.kind.sets?.(tool.config, ctx) ?? []));
  const usages = usagesOf(ctx.catalog, step);
  for (const usage of usages) {
    if (usage.type !== "variable" || !usage.applies) continue;
    const source = usages.find(
      (other) => other.type === "expression" && other.assignsTo === usage.text,
    )?.text;
    assignments.push({ name: usage.text, type: usage.holds ?? "any", source, values: usage.choices });
  }
  return assignments;
}

const cache = new WeakCache<Project, Map<string, KnownVariable>>();

/** Every declared or assigned variable. An undeclared one has its assignments' type if they agree, or else `any`. */
export function projectVariables(ctx: ProjectContext): ReadonlyMap<string, KnownVariable> {
  return cache.get(ctx.project, () => collectVariables(ctx));
}

function collectVariables(ctx: ProjectContext): Map<string, KnownVariable> {
  const known = new Map<string, KnownVariable>();
  for (const declared of [...BUILT_IN_VARIABLES, ...ctx.project.variables]) {
    known.set(declared.name, { name: declared.name, type: declared.type, declared, setBy: [] });
  }
  const declaredOnly: Scope = { typeOf: (name) => known.get(name)?.declared?.type ?? "any", names: () => [] };
  for (const step of allSteps(ctx.project)) {
    for (const { name, type: given, source } of assignmentsOf(ctx, step)) {
      const variable = known.get(name);
      if (variable) variable.setBy.push(step.id);
      if (variable?.declared || (!variable && nameProblem(name))) continue;
      const type = source === undefined ? given : inferredType(source, declaredOnly);
      if (!variable) known.set(name, { name, type, setBy: [step.id] });
      else if (variable.type !== type) variable.type = "any";
    }
  }
  return known;
}

function inferredType(source: string, scope: Scope): ValueType | "any" {
  const { type, problems } = check(source, scope);
  return problems.length > 0 ? "any" : type;
}

/** A "did you mean" search scans every variable, so only this many unknown names get one. */
export const MOST_NAME_SEARCHES = 500;

export function scopeOf(ctx: ProjectContext): Scope {
  const known = projectVariables(ctx);
  return { typeOf: (name) => known.get(name)?.type, names: () => known.keys() };
}
