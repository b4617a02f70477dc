import { templateVariables, variablesIn, type ValueType } from "../../expression-lang/index.ts";
import type { Path } from "../../utils/json.ts";
import { WeakCache } from "../../utils/weak-cache.ts";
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
  const common = { path, label: field.label, text: value as string, applies };
  switch (field.type) {
    case "template":
      return [{ ...common, type: "template", secrets: field.secrets }];
    case "line":
      return [
        { ...common, type: "template", path: [...path, "text"], text: (value as Line).text, spoken: true },
      ];
    case "expression": {
      const assignsTo = field.assignsTo === undefined ? undefined : (siblings[field.assignsTo] as string);
      return [{ ...common, type: "expression", expects: field.expects, assignsTo }];
    }
    case "variable": {
      const holds = field.typeKey === undefined ? field.holds : (siblings[field.typeKey] as ValueType);
      const listed = (siblings[field.choicesKey ?? ""] as string[] | undefined) ?? [];
      const choices = holds === "text" && listed.length > 0 ? listed : undefined;
      return [{ ...common, type: "variable", holds, choices }];
    }
    case "reference":
      return [{ ...common, type: "reference", to: field.to, kinds: field.kinds }];
    case "references":
      return (value as string[]).map((text, index) => ({
        ...common,
        type: "reference",
        to: field.to,
        kinds: field.kinds,
        text,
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

const cache = new WeakCache<Step | LibraryItem, Usage[]>();
const isFilled = ({ text }: Usage): boolean => text !== "";

/** Every template, expression, set variable and reference in a step. */
export function usagesOf(catalog: Catalog, step: Step): Usage[] {
  const { config, conditions = [], anywhere, tools = [] } = step;
  return cache.get(step, () =>
    [
      ...fieldValues(kindOf(catalog, step).form, config, "step", ["config"]).flatMap(fieldUsages),
      ...conditions.map((condition, at) => conditionUsage(condition, ["conditions", at], "Condition")),
      ...(anywhere ? [conditionUsage(anywhere, ["anywhere"], "From anywhere")] : []),
      ...(anywhere?.goBack ?? []).map((back, at) =>
        conditionUsage(back, ["anywhere", "goBack", at], "Way back"),
      ),
      ...tools.flatMap((attachment, at) => toolUsages(catalog, attachment, at)),
    ].filter(isFilled),
  );
}

export function libraryUsages(catalog: Catalog, item: LibraryItem): Usage[] {
  const form = catalog.libraryKinds.get(item.kind)?.form ?? {};
  return cache.get(item, () =>
    fieldValues(form, item.config, "library", ["config"]).flatMap(fieldUsages).filter(isFilled),
  );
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
  ].filter(isFilled);
}

const reads = new WeakCache<Usage, string[]>();

/** The names of the variables that a usage reads. */
export function variablesReadBy(usage: Usage): string[] {
  return reads.get(usage, ({ type, text }) =>
    (type === "template" ? templateVariables(text) : type === "expression" ? variablesIn(text) : []).map(
      ({ name }) => name,
    ),
  );
}
