import {
  nameProblem,
  renameInTemplate,
  renameVariable as renameInFormula,
} from "../../expression-lang/index.ts";
import { BUILT_IN_VARIABLES, projectVariables } from "../kinds/variable-scope.ts";
import type { Project, Variable } from "../document/project.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { renameVariableInTests } from "./rename-in-tests.ts";
import { rewriteUsages, variablesNamedBy, variableUses } from "./uses.ts";

/** Does nothing if the variable is already declared. */
export function declareVariable(project: Project, variable: Variable): Project {
  if ([...BUILT_IN_VARIABLES, ...project.variables].some(({ name }) => name === variable.name))
    return project;
  return { ...project, variables: [...project.variables, variable] };
}

export function updateVariable(
  project: Project,
  name: string,
  change: (variable: Variable) => Variable,
): Project {
  const index = project.variables.findIndex((variable) => variable.name === name);
  const before = project.variables[index];
  const after = before && change(before);
  return !after || after === before
    ? project
    : { ...project, variables: project.variables.with(index, after) };
}

/** Its uses are left as written, and are then reported as problems. */
export function deleteVariable(project: Project, name: string): Project {
  return { ...project, variables: project.variables.filter((variable) => variable.name !== name) };
}

export function declareSecret(project: Project, name: string): Project {
  if (project.secrets.some((secret) => secret.name === name)) return project;
  return { ...project, secrets: [...project.secrets, { name }] };
}

/** Why a new variable cannot have this name, if it cannot. */
function newNameProblem(ctx: ProjectContext, name: string): string | undefined {
  return (
    nameProblem(name) ??
    (projectVariables(ctx).has(name)
      ? `There is already a variable called ${name}. Choose another name.`
      : undefined)
  );
}

/** Why the rename would break or change the flow, if it would. */
export function renameProblem(ctx: ProjectContext, from: string, to: string): string | undefined {
  if (from === to) return undefined;
  const uses = variableUses(ctx);
  const fixed = uses.get(from)?.find(({ path }) => !path);
  if (fixed) return `“${fixed.name}” always sets it under this name, so the name cannot change.`;
  const [reader] = uses.get(to) ?? [];
  const shadowed = uses.get(from)?.find(({ locals }) => locals.includes(to));
  const clash = reader ?? shadowed;
  return (
    newNameProblem(ctx, to) ??
    (clash && `“${clash.name}” already uses the name ${to} for something else. Choose another name.`)
  );
}

/** Updates rules, templates, variable fields and test calls, but not prose. Call `renameProblem` first. */
export function renameVariable(ctx: ProjectContext, from: string, to: string): Project {
  if (from === to) return ctx.project;
  const project = rewriteUsages(ctx, (usage, locals) => {
    if (usage.type === "template")
      return locals.includes(from) ? usage.text : renameInTemplate(usage.text, from, to);
    if (!variablesNamedBy(usage, locals).includes(from)) return usage.text;
    return usage.type === "variable" ? to : renameInFormula(usage.text, from, to);
  });
  return updateVariable(renameVariableInTests(project, from, to), from, (variable) => ({
    ...variable,
    name: to,
  }));
}
