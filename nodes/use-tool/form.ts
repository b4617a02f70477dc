import type { JsonObject } from "../../utils/json.ts";
import { asText } from "../../utils/json-text.ts";
import { findLibraryItem } from "../../engine/document/lookup.ts";
import { field, type ConfigOf } from "../../engine/kinds/field.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { usable, type LibraryTool, type ResponseField, type Usable } from "../../engine/kinds/operation.ts";
import { parametersOf } from "../../engine/kinds/tool-arguments.ts";
import { responseFieldsField } from "./response.ts";

/** The names to pick from, for an item that lists tools of its own. */
function listedTools(config: JsonObject, ctx: ProjectContext): string[] {
  const used = usable(ctx, findLibraryItem(ctx.project, asText(config.item)));
  return used?.operation.tools(used.config, used.item).flatMap(({ listedAs }) => listedAs ?? []) ?? [];
}

/** The kinds of library item that can be used as a tool. */
export const USABLE_KINDS = [
  "api-tool",
  "mcp-server",
  "knowledge-base",
  "skill",
  "python-function",
  "javascript-code",
  "whatsapp",
];

export const form = {
  item: field.reference("Tool", "library", {
    required: true,
    kinds: USABLE_KINDS,
  }),
  tool: field.text("Which of its tools", { placeholder: "All of them", choices: listedTools }),
  arguments: field.list(
    "Inputs",
    "input",
    {
      name: field.text("Name", { required: true }),
      value: field.template("Value", { placeholder: "{{order_id}}" }),
    },
    { unique: "name", help: "The model supplies any that are not given here." },
  ),
  line: field.line("Say while it runs", { only: "step", placeholder: "One moment while I look that up." }),
  responseFields: { ...responseFieldsField, help: "As well as those that the tool itself fills." },
  failureTo: field.variable("Put the reason for a failure in", { holds: "text", advanced: true }),
};

export type Config = ConfigOf<typeof form>;

export function itemOf({ item }: Config, ctx: ProjectContext): Usable | undefined {
  return usable(ctx, findLibraryItem(ctx.project, item));
}

/** The tools that the settings pick from the item. */
export function toolsOf({ tool }: Config, { operation, config, item }: Usable): LibraryTool[] {
  const all = operation.tools(config, item);
  const picks = tool !== "" && operation.workbench.includes("discover");
  return picks ? all.filter(({ name, listedAs = name }) => listedAs === tool) : all;
}

export function leftToModel(config: Config, tool: LibraryTool): ReturnType<typeof parametersOf> {
  return parametersOf(tool).filter(({ name }) => !config.arguments.some((given) => given.name === name));
}

/** The item's response fields plus this config's, which win where both fill one variable. */
export function responseFieldsOf(config: Config, used: Usable): ResponseField[] {
  const all = [...(used.operation.responseFields?.(used.config) ?? []), ...config.responseFields];
  return [...new Map(all.map((row) => [row.variable, row])).values()].filter(
    ({ variable }) => variable !== "",
  );
}
