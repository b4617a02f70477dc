import {
  check,
  checkTemplate,
  type ExpressionProblem,
  nameProblem,
  type Scope,
  secretPlaceholder,
  secretsIn,
  TYPE_WORDS,
} from "../../expression-lang/index.ts";
import { findDestination, findLibraryItem, findStep } from "../document/lookup.ts";
import type { Project } from "../document/project.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { agentOf } from "../kinds/traits.ts";
import type { Usage } from "../kinds/usages.ts";
import type { Fixer } from "./check-fields.ts";
import { error, type Finding, type Fix } from "../document/problem.ts";

const CODES: Record<string, string> = { "unknown-variable": "unknown-variable", type: "wrong-type" };

function declare(name: string): Fix {
  const apply = (project: Project): Project => ({
    ...project,
    variables: [...project.variables, { name, type: "text", input: true }],
  });
  return { label: `Add ${name} as a call input`, apply };
}

function findingFor(usage: Usage, { code, message, fix, name }: ExpressionProblem, fixer: Fixer): Finding {
  const { text, path, label } = usage;
  const remedy = fix
    ? fixer(fix.label, path, text.slice(0, fix.from) + fix.insert + text.slice(fix.to))
    : code === "unknown-variable" && name && !nameProblem(name)
      ? declare(name)
      : undefined;
  return error(CODES[code] ?? "bad-expression", `${label}: ${message}`, path, remedy);
}

function referenceExists(ctx: ProjectContext, usage: Extract<Usage, { type: "reference" }>): boolean {
  const { project } = ctx;
  switch (usage.to) {
    case "destination":
      return findDestination(project, usage.text) !== undefined;
    case "subflow":
      return project.flows.findIndex(({ id }) => id === usage.text) > 0;
    case "agent": {
      const step = findStep(project, usage.text);
      return step !== undefined && agentOf(ctx, step) !== undefined;
    }
    case "library": {
      const item = findLibraryItem(project, usage.text);
      return item !== undefined && (usage.kinds?.includes(item.kind) ?? true);
    }
  }
}

/** Faults in the expressions, templates, variable names and references of one step, item or destination. */
export function checkUsage(ctx: ProjectContext, scope: Scope, usage: Usage, fixer: Fixer): Finding[] {
  const { text, path, label } = usage;
  if (!usage.applies || text.trim() === "") return [];
  switch (usage.type) {
    case "expression": {
      const assigned = usage.assignsTo === undefined ? undefined : scope.typeOf(usage.assignsTo);
      const { problems } = check(text, scope, usage.expects ?? (assigned === "any" ? undefined : assigned));
      // Later faults usually follow from the first.
      return problems.slice(0, 1).map((problem) => findingFor(usage, problem, fixer));
    }
    case "template": {
      const problems = [
        ...new Map(checkTemplate(text, scope).map((problem) => [problem.message, problem])).values(),
      ];
      const findings = problems.map((problem) => findingFor(usage, problem, fixer));
      const [secret] = usage.secrets ? [] : secretsIn(text);
      if (secret)
        findings.push(
          error(
            "secret-misplaced",
            `${label} refers to the secret ${secret}, but secrets are only filled into a tool's request, so that no model or caller learns one. If a key stood here, it was taken out. Remove ${secretPlaceholder(secret)}, or use it in a tool in the Library.`,
            path,
          ),
        );
      return findings;
    }
    case "variable": {
      const problem = nameProblem(text);
      if (problem) return [error("bad-variable-name", `${label}: ${problem}`, path)];
      const type = scope.typeOf(text) ?? "any";
      if (!usage.holds || type === "any" || type === usage.holds) return [];
      return [
        error(
          "wrong-type",
          `${text} holds ${TYPE_WORDS[type]}, but here it is given ${TYPE_WORDS[usage.holds]}. Change one of the two.`,
          path,
        ),
      ];
    }
    case "reference":
      return referenceExists(ctx, usage)
        ? []
        : [
            error(
              "missing-reference",
              `${label} names something that is no longer in the project. Pick another.`,
              path,
            ),
          ];
  }
}
