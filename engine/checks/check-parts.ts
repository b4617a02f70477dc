import {
  nameProblem,
  nearestName,
  replacePlaceholders,
  type Scope,
  TYPE_WORDS,
  typeOfValue,
} from "../../expression-lang/index.ts";
import { DESTINATION_LIMITS, SETTING_LIMITS } from "../document/limits.ts";
import { allSteps } from "../document/lookup.ts";
import type { Destination, LibraryItem, Step } from "../document/project.ts";
import { configOf } from "../kinds/catalog.ts";
import { fieldValues } from "../kinds/config.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { destinationUsages, libraryUsages, usagesOf, variablesReadBy } from "../kinds/usages.ts";
import { isSipAddress } from "./address.ts";
import { checkField, checkFormat, checkLength, checkRange, fixerAt, type Fixer } from "./check-fields.ts";
import { checkSilence, under } from "./check-step.ts";
import { checkUsage } from "./check-usages.ts";
import { error, warning, type Finding, type Problem } from "../document/problem.ts";
import { MOST_NAME_SEARCHES, projectVariables } from "../kinds/variable-scope.ts";

// Checks of what steps refer to: settings, variables, destinations and the library.

function about(
  subject: NonNullable<Problem["subject"]>,
  name: string,
  findings: readonly Finding[],
  step: string | null = null,
): Problem[] {
  return findings.map((finding) => ({ ...finding, message: `${name}: ${finding.message}`, step, subject }));
}

function itemFixer(list: "destinations" | "library", id: string): Fixer {
  return fixerAt((project) => {
    const index = project[list].findIndex((item) => item.id === id);
    return index < 0 ? undefined : [list, index];
  });
}

export function checkSettings({ project: { settings } }: ProjectContext): Problem[] {
  const fixer = fixerAt(() => ["settings"]);
  const checkSeconds = (label: string, key: "toolTimeoutSeconds" | "longestCallSeconds"): Finding[] =>
    checkRange({ label, ...SETTING_LIMITS[key] }, settings[key], [key], fixer);
  return about({ type: "settings", id: "settings" }, "Settings", [
    ...checkFormat("The time zone", "timezone", settings.timezone || "none", ["timezone"]),
    ...checkSeconds("The tool timeout", "toolTimeoutSeconds"),
    ...checkSeconds("The longest call", "longestCallSeconds"),
    ...checkSilence(settings.silence, fixer),
    ...settings.allowedNumbers.flatMap((number, index) =>
      isSipAddress(number)
        ? []
        : checkFormat("An allowed number", "phone", number, ["allowedNumbers", index]),
    ),
  ]);
}

export function checkDeclarations({ project }: ProjectContext): Problem[] {
  const seen = new Set<string>();
  return project.variables.flatMap(({ name, type, initial = null }) => {
    const findings: Finding[] = [];
    const problem = nameProblem(name);
    if (problem) findings.push(error("bad-variable-name", problem, ["name"]));
    if (seen.has(name))
      findings.push(error("repeated", "Two variables have this name. Delete one.", ["name"]));
    if (type !== "any" && (typeOfValue(initial) ?? type) !== type) {
      findings.push(
        error(
          "wrong-type",
          `It holds ${TYPE_WORDS[type]}, but starts as ${JSON.stringify(initial)}. Change one of the two.`,
          ["initial"],
        ),
      );
    }
    seen.add(name);
    return about({ type: "variable", id: name }, `Variable ${name}`, findings);
  });
}

/** Variables that are read but can never have a value, each reported at the first step that reads it. */
export function checkUnsetVariables(ctx: ProjectContext): [Step, Finding][] {
  const known = projectVariables(ctx);
  const valueless = new Map(
    [...known].filter(
      ([, { declared, setBy }]) =>
        setBy.length < 2 && !declared?.fact && !declared?.input && (declared?.initial ?? null) === null,
    ),
  );
  const setNames = [...known.values()]
    .filter(({ name, setBy }) => setBy.length > 0 || !valueless.has(name))
    .map(({ name }) => name);
  const declareAs = (name: string, label: string, change: object): Finding["fix"] => ({
    label,
    apply(project) {
      const existing = project.variables.find((variable) => variable.name === name);
      const changed = { name, type: "any" as const, ...existing, ...change };
      return {
        ...project,
        variables: existing
          ? project.variables.map((other) => (other === existing ? changed : other))
          : [...project.variables, changed],
      };
    },
  });

  const found: [Step, Finding][] = [];
  for (const step of valueless.size > 0 ? allSteps(ctx.project) : []) {
    for (const usage of usagesOf(ctx.catalog, step)) {
      for (const name of usage.applies ? variablesReadBy(usage) : []) {
        const variable = valueless.get(name);
        if (variable?.setBy.length === 0) {
          const near = found.length < MOST_NAME_SEARCHES ? nearestName(name, setNames) : undefined;
          const advice = near
            ? `Did you mean ${near}?`
            : "If whoever starts the call supplies it, mark it as a call input.";
          const fix = declareAs(name, "Mark it as a call input", { input: true });
          found.push([
            step,
            warning("never-set", `It reads ${name}, which nothing sets. ${advice}`, usage.path, fix),
          ]);
        } else if (
          variable &&
          usage.type === "expression" &&
          usage.assignsTo === name &&
          !/\bnull\b/i.test(usage.text)
        ) {
          const initial = variable.type === "text" ? "" : variable.type === "boolean" ? false : 0;
          const fix = declareAs(name, `Start it at ${JSON.stringify(initial)}`, {
            initial,
            type: typeOfValue(initial),
          });
          found.push([
            step,
            warning(
              "no-starting-value",
              `${name} is worked out from itself, but has no starting value. Give it one.`,
              usage.path,
              fix,
            ),
          ]);
        } else continue;
        valueless.delete(name);
      }
    }
  }
  return found;
}

function checkTarget({ type }: Destination, key: "live" | "test", target: string): Finding[] {
  if (type === "phone") return checkFormat(`The ${key} number`, "phone", target, [key]);
  if (type !== "sip" || target === "" || isSipAddress(target)) return [];
  return [
    error("bad-format", `The ${key} address is "${target}". It must look like sip:billing@example.com.`, [
      key,
    ]),
  ];
}

function checkDestination(ctx: ProjectContext, scope: Scope, destination: Destination): Finding[] {
  const { id, name, whenToUse, type, live, test, extension = "" } = destination;
  const findings = [
    ...checkLength("Its name", name, DESTINATION_LIMITS.name, ["name"]),
    ...checkLength("When to use it", whenToUse, DESTINATION_LIMITS.whenToUse, ["whenToUse"]),
    ...checkTarget(destination, "live", live),
    ...checkTarget(destination, "test", test),
    ...destinationUsages(destination).flatMap((usage) =>
      checkUsage(ctx, scope, usage, itemFixer("destinations", id)),
    ),
  ];
  if (name.trim() === "")
    findings.push(
      error("empty-field", "It has no name. The agent picks a destination by its name.", ["name"]),
    );
  else if (ctx.project.destinations.find((other) => other.name === name) !== destination) {
    findings.push(
      error(
        "repeated",
        "Another destination has the same name, so the agent cannot tell them apart. Rename one.",
        ["name"],
      ),
    );
  }
  if (live.trim() === "")
    findings.push(
      error(
        "empty-field",
        `It leads nowhere. Give it ${type === "agent" ? "an agent" : "a live number or address"}.`,
        ["live"],
      ),
    );
  if (!/^[\d*#]*$/.test(replacePlaceholders(extension, () => ""))) {
    findings.push(error("bad-format", "The extension may hold only digits, * and #.", ["extension"]));
  }
  if (type === "variable" || type === "model") {
    const source = type === "model" ? "The model makes up its number" : "Its number comes from a variable";
    findings.push(
      warning(
        "unlisted-number",
        `${source}. Callboard dials it only if it is among the allowed numbers in Settings.`,
        ["live"],
      ),
    );
  }
  return findings;
}

function checkLibraryItem(ctx: ProjectContext, scope: Scope, item: LibraryItem): Finding[] {
  const kind = ctx.catalog.libraryKinds.get(item.kind);
  if (!kind)
    return [
      warning(
        "unknown-kind",
        `This version of Callboard does not know "${item.kind}" items. It is kept as it is.`,
      ),
    ];
  const config = configOf(kind, item);
  const locals = kind.locals?.(config) ?? [];
  const inner: Scope = {
    typeOf: (name) => (locals.includes(name) ? "any" : scope.typeOf(name)),
    names: () => [...locals, ...scope.names()],
  };
  const fixer = itemFixer("library", item.id);
  return [
    ...fieldValues(kind.form, item.config, "library", ["config"]).flatMap((value) =>
      checkField(value, fixer),
    ),
    ...libraryUsages(ctx.catalog, item).flatMap((usage) => checkUsage(ctx, inner, usage, fixer)),
    ...under(["config"], kind.check?.(config, { ...ctx, item })),
  ];
}

export function checkDestinationsAndLibrary(ctx: ProjectContext, scope: Scope): Problem[] {
  const { destinations, library } = ctx.project;
  return [
    ...destinations.flatMap((destination) =>
      about(
        { type: "destination", id: destination.id },
        `Destination ${destination.name}`.trim(),
        checkDestination(ctx, scope, destination),
      ),
    ),
    ...library.flatMap((item) =>
      about(
        { type: "library", id: item.id },
        item.name || "A library item",
        checkLibraryItem(ctx, scope, item),
      ),
    ),
  ];
}
