import { templateVariables, variablesIn, type ValueType } from "../../expression-lang/index.ts";
import type { Path } from "../../utils/json.ts";
import type { Attachment, Condition, Destination, LibraryItem, Step } from "../document/project.ts";
import { kindOf, type Catalog } from "./catalog.ts";
import { fieldValues, type FieldValue } from "./config.ts";
import type { Line, ReferenceTarget } from "./field.ts";

/** One text inside a step that names variables or other parts of the project. */
export type Usage = {
  /** From the step, library item or destination to the text itself. */
  path: Path;
  label: string;
  text: string;
  /** False in a field or tool that is switched off: it is renamed and copied, but never runs. */
  applies: boolean;
} & (
  | { type: "template"; secrets?: boolean; spoken?: boolean }
  | { type: "expression"; expects?: ValueType; assignsTo?: string }
  | { type: "variable"; holds?: ValueType; choices?: readonly string[] }
  | { type: "reference"; to: ReferenceTarget; kinds?: readonly string[] }
);

function fieldUsages({ field, value, path, siblings, applies }: FieldValue): Usage[] {
  // Written out in each case, as spreading them from one object slows every check.
  const [label, text] = [field.label, value as string];
  switch (field.type) {
    case "template":
      return [{ type: "template", path, label, text, applies, secrets: field.secrets }];
    case "line":
      return [
        {
          type: "template",
          path: path.concat("text"),
          label,
          text: (value as Line).text,
          applies,
          spoken: true,
        },
      ];
    case "expression": {
      const assignsTo = field.assignsTo === undefined ? undefined : (siblings[field.assignsTo] as string);
      return [{ type: "expression", path, label, text, applies, expects: field.expects, assignsTo }];
    }
    case "variable": {
      const holds = field.typeKey === undefined ? field.holds : (siblings[field.typeKey] as ValueType);
      const listed = (siblings[field.choicesKey ?? ""] as string[] | undefined) ?? [];
      const choices = holds === "text" && listed.length > 0 ? listed : undefined;
      return [{ type: "variable", path, label, text, applies, holds, choices }];
    }
    case "reference":
      return [{ type: "reference", path, label, text, applies, to: field.to, kinds: field.kinds }];
    case "references":
      return (value as string[]).map((id, index) => ({
        label,
        applies,
        type: "reference",
        to: field.to,
        kinds: field.kinds,
        text: id,
        path: [...path, index],
      }));
    default:
      return [];
  }
}

function conditionUsage({ type, text }: Pick<Condition, "type" | "text">, at: Path, label: string): Usage {
  const path = at.concat("text");
  return type === "rule"
    ? { type: "expression", path, label, text, applies: true, expects: "boolean" }
    : { type: "template", path, label, text, applies: true };
}

function toolUsages(catalog: Catalog, attachment: Attachment, index: number): Usage[] {
  const form = catalog.kinds.get(attachment.kind)?.form ?? {};
  const applies = !attachment.off;
  const note = (key: "description" | "whenToUse" | "sayWhileRunning", label: string): Usage => ({
    type: "template",
    path: ["tools", index, key],
    label,
    text: attachment[key] ?? "",
    applies,
  });
  return [
    ...fieldValues(form, attachment.config, "tool", ["tools", index, "config"], applies).flatMap(fieldUsages),
    note("description", "Description"),
    note("whenToUse", "When to use it"),
    note("sayWhileRunning", "Say while it runs"),
  ];
}

const cache = new WeakMap<Step | LibraryItem, Usage[]>();

/** Every template, expression, set variable and reference in a step. */
export function usagesOf(catalog: Catalog, step: Step): Usage[] {
  const cached = cache.get(step);
  if (cached) return cached;
  const { conditions, anywhere, tools } = step;
  const found: Usage[] = [];
  const add = (usage: Usage): void => {
    if (usage.text !== "") found.push(usage);
  };
  for (const value of fieldValues(kindOf(catalog, step).form, step.config, "step", ["config"]))
    fieldUsages(value).forEach(add);
  conditions?.forEach((condition, index) =>
    add(conditionUsage(condition, ["conditions", index], "Condition")),
  );
  if (anywhere) add(conditionUsage(anywhere, ["anywhere"], "From anywhere"));
  anywhere?.goBack?.forEach((condition, index) =>
    add(conditionUsage(condition, ["anywhere", "goBack", index], "Way back")),
  );
  tools?.forEach((attachment, index) => toolUsages(catalog, attachment, index).forEach(add));
  // The copy has no room to spare.
  const usages = found.slice();
  cache.set(step, usages);
  return usages;
}

export function libraryUsages(catalog: Catalog, item: LibraryItem): Usage[] {
  const cached = cache.get(item);
  if (cached) return cached;
  const form = catalog.libraryKinds.get(item.kind)?.form ?? {};
  const usages = fieldValues(form, item.config, "library", ["config"])
    .flatMap(fieldUsages)
    .filter((usage) => usage.text !== "");
  cache.set(item, usages);
  return usages;
}

export function destinationUsages(destination: Destination): Usage[] {
  const usage = (key: "live" | "test" | "extension" | "whenToUse", label: string): Usage => {
    const here = { path: [key], label, text: destination[key] ?? "", applies: true };
    const namesAgent = destination.type === "agent" && (key === "live" || key === "test");
    return namesAgent ? { ...here, type: "reference", to: "agent" } : { ...here, type: "template" };
  };
  return [
    usage("whenToUse", "When to use it"),
    usage("live", "Live target"),
    usage("test", "Test target"),
    usage("extension", "Extension"),
  ].filter(({ text }) => text !== "");
}

const reads = new WeakMap<Usage, string[]>();

/** The names of the variables that a usage reads. */
export function variablesReadBy(usage: Usage): string[] {
  let names = reads.get(usage);
  if (!names) {
    const found =
      usage.type === "template"
        ? templateVariables(usage.text)
        : usage.type === "expression"
          ? variablesIn(usage.text)
          : [];
    names = found.map(({ name }) => name);
    reads.set(usage, names);
  }
  return names;
}
