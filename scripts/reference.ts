import { createProject, MAIN_FLOW, type Step } from "../engine/document/project.ts";
import { configOf, type AnyKind, type AnyLibraryKind, type Catalog } from "../engine/kinds/catalog.ts";
import { exitsOf } from "../engine/kinds/exits.ts";
import type { Field, Form } from "../engine/kinds/field.ts";
import type { AgentProfile, ProjectContext } from "../engine/kinds/kind.ts";
import { agentOf, hasConditions } from "../engine/kinds/traits.ts";
import { parametersOf } from "../engine/kinds/tool-arguments.ts";
import { channelMark } from "../engine/kinds/offered-tools.ts";
import { NOTES } from "./reference-notes.ts";

const OPENING = `# Steps and tools

A **step** is a card on the canvas: its outcome follows an exit. A **tool** is switched on for an agent, or for one
Conversation: the model decides when to call it, and its outcome goes back to the model. Some things are both.

- Every tool takes a description that replaces its own, a note on when to use it, and a line to say while it runs.
- An agent is offered your own tools, then the time, then the other built-in ones. A tool that cannot work on a call is not offered.
- Built-in names are reserved: your own tool cannot take one, and an MCP tool that has one is left out.
- A wrong argument gives the agent an ordinary sentence, and never ends the call.

\`npm run generate\` writes this page from the code.`;

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return rows.length === 0 ? "" : [head, head.map(() => "---"), ...rows].map(line).join("\n");
}

function shown(field: Field, value: unknown): string {
  if (field.type === "toggle") return value ? "On" : "Off";
  if (field.type === "number")
    return `${value as number} ${(value === 1 ? field.unit?.replace(/s$/, "") : field.unit) ?? ""}`.trim();
  if (field.type === "line") return (value as { text: string }).text;
  if (field.type === "select" || field.type === "multiSelect")
    return field.options
      .flatMap((option) => ([value].flat().includes(option.value) ? [option.label] : []))
      .join(", ");
  return typeof value === "string" && !value.includes("\n") ? value : "";
}

function limitsOf(field: Field): string[] {
  if (field.type === "select" || field.type === "multiSelect")
    return [field.options.map(({ label }) => label).join(", ")];
  if (field.type === "number") {
    const { min, max } = field;
    if (min !== undefined) return [max === undefined ? `At least ${min}` : `${min} to ${max}`];
  }
  if ("max" in field && field.max !== undefined) return [`At most ${field.max}`];
  return "maxLength" in field && field.maxLength ? [`At most ${field.maxLength} characters`] : [];
}

function settingRows(form: Form, within = ""): string[][] {
  return Object.values(form).flatMap((field) => {
    if (field.hidden) return [];
    const decider = field.showIf && form[field.showIf.key];
    const notes = [
      field.required && "Required.",
      field.only && `As a ${field.only} only.`,
      decider &&
        `When “${decider.label}” is ${field.showIf?.is.map((value) => shown(decider, value)).join(" or ")}.`,
      field.help,
    ];
    const label = within + field.label;
    return [
      [label, shown(field, field.initial), limitsOf(field).join(""), notes.filter(Boolean).join(" ")],
      ...("form" in field ? settingRows(field.form, `${label} › `) : []),
    ];
  });
}

function bareStep(kind: string): Step {
  return { id: kind, kind, name: "", config: {}, links: {} };
}

function exitsLine(ctx: ProjectContext, kind: AnyKind): string {
  const step = bareStep(kind.kind);
  const exits = exitsOf(ctx, step).map(({ id, label, unlinked }) => {
    const name = id === "otherwise" ? "Otherwise" : label;
    return unlinked ? `${name} (unlinked: ${unlinked.toLowerCase()})` : name;
  });
  const all = [...(hasConditions(ctx, step) ? ["your conditions"] : []), ...exits];
  return `Exits: ${all.join("; ") || "none"}.`;
}

/** The built-in names with their arguments. Those of a tool that is named by its designer are not known here. */
function callsLine(ctx: ProjectContext, kind: AnyKind, agent: AgentProfile): string {
  const references = Object.entries(kind.form).flatMap(([key, field]) =>
    field.type === "reference" && field.kinds?.[0] ? [[key, field.kinds[0]] as const] : [],
  );
  const channel = kind.channel?.(configOf(kind, { config: {} }), ctx) ?? "phone";
  const specs = kind.tool?.offer(configOf(kind, { config: Object.fromEntries(references) }), {
    ...ctx,
    agent,
    channel,
    direction: "outbound",
    throughFlow: true,
    step: bareStep(agent.id),
    attachments: [],
    facts: {},
  });
  const calls = (specs ?? [])
    .filter(({ name }) => kind.tool?.reserves.includes(name))
    .map((spec) => {
      const names = parametersOf(spec).map(({ name, required }) => (required ? name : `${name}?`));
      return `\`${spec.name}(${names.join(", ")})\``;
    });
  return calls.length > 0 ? `The model calls ${calls.join(" and ")}.` : "";
}

function section(kind: AnyKind | AnyLibraryKind, lines: string[]): string[] {
  return [
    `### ${kind.label}`,
    kind.description,
    [...lines, ...(NOTES[kind.kind] ?? [])].flatMap((line) => (line ? [`- ${line}`] : [])).join("\n"),
    table(["Setting", "Starts as", "Can be", "Notes"], settingRows(kind.form)),
  ];
}

/** docs/steps-and-tools.md. */
export function referencePage(catalog: Catalog): string {
  const kinds = [...catalog.kinds.values()];
  const libraryKinds = [...catalog.libraryKinds.values()];
  const library = libraryKinds.map(({ kind }) => ({ id: kind, kind }));
  const ctx = { catalog, project: createProject({ flows: [{ id: MAIN_FLOW }], library }) };
  const [agent] = kinds.flatMap(({ kind }) => agentOf(ctx, bareStep(kind)) ?? []);
  const mark = (kind: AnyKind): string => {
    const only = kind.channel?.(configOf(kind, { config: {} }), ctx);
    return only ? channelMark(only) : "Phone and chat";
  };
  const index = kinds.map((kind) => [
    `[${kind.label}](#${kind.label
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-")})`,
    [kind.step && "step", kind.tool && "tool"].filter(Boolean).join(", "),
    mark(kind),
    `\`${kind.kind}\``,
  ]);
  const groups = [...new Set(kinds.map(({ group }) => group))].flatMap((group) => [
    `## ${group}`,
    ...kinds
      .filter((kind) => kind.group === group)
      .flatMap((kind) =>
        section(kind, [kind.step ? exitsLine(ctx, kind) : "", agent ? callsLine(ctx, kind, agent) : ""]),
      ),
  ]);
  const parts = [
    OPENING,
    table(["Name", "Is a", "Works on", "In files"], index),
    ...groups,
    "## The library",
    ...libraryKinds.flatMap((kind) => section(kind, [`In files: \`${kind.kind}\`.`])),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
