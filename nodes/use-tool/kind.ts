import { Wrench } from "lucide";
import { error, warning, type Finding } from "../../engine/document/problem.ts";
import { defineKind, type CheckContext, type ToolSpec } from "../../engine/kinds/kind.ts";
import { isUntested, type LibraryTool } from "../../engine/kinds/operation.ts";
import { parametersOf } from "../../engine/kinds/tool-arguments.ts";
import { extractionFieldNames } from "../extract/fields.ts";
import { behaviour } from "./behaviour.ts";
import { form, itemOf, leftToModel, responseFieldsOf, toolsOf, type Config } from "./form.ts";

/** The tool as the model sees it, without the arguments that the designer gives. */
function specOf(config: Config, tool: LibraryTool): ToolSpec {
  const { name, description, parameters } = tool;
  if (config.arguments.length === 0) return { name, description, parameters };
  const left = leftToModel(config, tool);
  const properties = Object.fromEntries(left.map((parameter) => [parameter.name, parameter.schema]));
  const required = left.filter((parameter) => parameter.required).map((parameter) => parameter.name);
  return { name, description, parameters: { ...parameters, properties, required } };
}

function check(config: Config, ctx: CheckContext): Finding[] {
  const used = itemOf(config, ctx);
  if (!used) return [];
  const name = used.item.name || "The tool";
  const findings: Finding[] = [];
  const tools = toolsOf(config, used);
  const barred = used.operation.unavailable?.(used.config);
  if (barred && !ctx.attachment)
    findings.push(error("misplaced-tool", `${name} cannot be used by a step. ${barred}.`, ["item"]));
  if (isUntested(used))
    findings.push(
      warning(
        "untested-tool",
        `${name} has not passed Test, so live calls are blocked. Test it in the Library.`,
        ["item"],
      ),
    );
  if (tools.length === 0) {
    const missing = config.tool === "" ? "no tools yet" : `no tool named ${config.tool}`;
    findings.push(
      warning("unknown-tool", `${name} lists ${missing}. Discover its tools in the Library.`, ["tool"]),
    );
  } else if (tools.length > 1 && !ctx.attachment)
    findings.push(error("empty-field", `${name} has ${tools.length} tools. Pick one.`, ["tool"]));
  const known = new Set(tools.flatMap((tool) => parametersOf(tool).map((parameter) => parameter.name)));
  const open = tools.length === 0 || tools.some((tool) => tool.parameters.properties === undefined);
  for (const [index, given] of config.arguments.entries()) {
    if (!open && given.name !== "" && !known.has(given.name))
      findings.push(
        warning("unknown-argument", `${name} takes no input named ${given.name}. Rename or remove it.`, [
          "arguments",
          index,
          "name",
        ]),
      );
  }
  return findings;
}

export const useTool = defineKind({
  kind: "use-tool",
  label: "Use a tool",
  description:
    "Looks something up or gets something done with a tool from the Library, and keeps the answer.",
  icon: Wrench,
  colour: "teal",
  group: "Data",
  form,
  step: {
    summary(config, ctx) {
      const used = itemOf(config, ctx);
      if (!used) return [];
      const fills = extractionFieldNames(responseFieldsOf(config, used));
      return [
        `Uses ${config.tool || used.item.name || "an unnamed tool"}`,
        config.line.text,
        fills && `Fills ${fills}`,
      ].filter(Boolean);
    },
    exits: () => [
      {
        id: "failed",
        label: "Failed",
        type: "outcome",
        unlinked: "Goes by the conditions above",
        routed: true,
        collapsible: true,
      },
    ],
    routes: () => true,
    waits: () => true,
  },
  tool: {
    reserves: [],
    rank: "own",
    label: "Library",
    repeatable: true,
    presets: ({ project, catalog }) =>
      project.library.flatMap(({ id, kind, name }) => {
        const like = catalog.libraryKinds.get(kind);
        return like?.operation ? [{ label: name || like.label, like, config: { item: id } }] : [];
      }),
    notReady(config, ctx) {
      const used = itemOf(config, ctx);
      return used && isUntested(used) ? "It must pass Test before it can be switched on." : undefined;
    },
    unavailable(config, ctx) {
      const used = itemOf(config, ctx);
      if (!used) return "It is not in the Library";
      return (
        used.operation.unavailable?.(used.config) ??
        (toolsOf(config, used).length === 0 ? "It lists no tools" : undefined)
      );
    },
    offer(config, ctx) {
      const used = itemOf(config, ctx);
      return used ? toolsOf(config, used).map((tool) => specOf(config, tool)) : [];
    },
  },
  sets(config, ctx) {
    const used = itemOf(config, ctx);
    const fields = used?.operation.responseFields?.(used.config) ?? [];
    return fields
      .filter(({ variable }) => variable !== "")
      .map(({ variable, type }) => ({ name: variable, type }));
  },
  check,
  behaviour,
});
