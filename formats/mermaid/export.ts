import { allSteps, mainFlow } from "../../engine/document/lookup.ts";
import type { Step } from "../../engine/document/project.ts";
import { kindOf, stepName } from "../../engine/kinds/catalog.ts";
import { counted } from "../../utils/text.ts";
import { exitTarget } from "../../engine/kinds/exits.ts";
import { graphOf } from "../../engine/kinds/graph.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { boundaryOf, routes, subflowOf, summaryOf } from "../../engine/kinds/traits.ts";
import type { Exporter, ReportLine } from "../format.ts";

/** Mermaid's defaults, past which it draws an error instead. */
const DRAWN_AT_MOST = { characters: 50_000, links: 500 };
const LONGEST_LINE = 80;

/** All but letters, digits and a little punctuation become entity codes, so no text can be markup, a comment or a directive. */
function escaped(text: string): string {
  const characters = Array.from(text.replace(/\s+/g, " ").trim());
  const shown =
    characters.length > LONGEST_LINE ? [...characters.slice(0, LONGEST_LINE - 1), "…"] : characters;
  return (
    shown
      .join("")
      .replace(
        /[^\p{L}\p{M}\p{N} .,?!'/=…“”’–·]|(?<=^\d+)\./gu,
        (character) => `#${character.codePointAt(0)};`,
      )
      // Mermaid finds "direction LR" anywhere in a line, even between quotes.
      .replace(/(direction) /gi, "$1#32;") || "#32;"
  );
}

function shapeOf(ctx: ProjectContext, step: Step): string {
  const label = `"${[stepName(ctx.catalog, step), ...summaryOf(ctx, step).slice(0, 3)].map(escaped).join("<br>")}"`;
  if (boundaryOf(ctx, step)) return `([${label}])`;
  if (subflowOf(ctx, step)) return `[[${label}]]`;
  return routes(ctx, step) && step.conditions?.length ? `{{${label}}}` : `(${label})`;
}

export const mermaidExporter: Exporter = {
  write(ctx) {
    const { project, catalog } = ctx;
    const steps = allSteps(project);
    // A step's own id could be a Mermaid keyword, such as "end".
    const ids = new Map(steps.map(({ id }, index) => [id, `s${index + 1}`]));
    const lines = ["flowchart LR"];
    const links: string[] = [];
    for (const [index, flow] of project.flows.entries()) {
      const cards = flow.steps.map((step) => `${ids.get(step.id)}${shapeOf(ctx, step)}`);
      for (const { id, anywhere } of flow.steps) {
        if (!anywhere) continue;
        cards.push(`a${ids.get(id)}(["From anywhere"])`);
        links.push(`a${ids.get(id)} -.->|"${escaped(anywhere.text)}"| ${ids.get(id)}`);
      }
      const title = `subgraph f${index}["${escaped(flow.name || "Subflow")}"]`;
      const block = flow === mainFlow(project) ? cards : [title, ...cards.map((card) => `  ${card}`), "end"];
      for (const line of block) lines.push(`  ${line}`);
    }
    for (const { step, exits, callee } of graphOf(ctx).vertices.values()) {
      for (const exit of exits) {
        const to = exitTarget(ctx, step, exit);
        const label = exit.label === "Next" ? "" : `|"${escaped(exit.label)}"|`;
        if (to)
          links.push(
            `${ids.get(step.id)} ${exit.type === "briefing" ? "-.->" : "-->"}${label} ${ids.get(to.id)}`,
          );
      }
      if (callee) links.push(`${ids.get(step.id)} -.->|"Runs"| ${ids.get(callee.id)}`);
    }
    const text = `${[...lines, ...links.map((link) => `  ${link}`)].join("\n")}\n`;
    const instructions = [
      "Paste the text into a mermaid code block. It shows steps and links, and cannot be opened as a project again.",
    ];
    if (text.length > DRAWN_AT_MOST.characters || links.length > DRAWN_AT_MOST.links)
      instructions.push(
        `It has ${counted(links.length, "link")} and ${text.length} characters. Raise Mermaid's maxEdges and maxTextSize to draw it.`,
      );
    const report = steps
      .filter((step) => kindOf(catalog, step) === catalog.unknown)
      .map(({ id, kind }): ReportLine => ({
        step: id,
        fidelity: "unsupported",
        note: `This version does not know the kind “${kind}”.`,
      }));
    return { files: [{ suffix: "", text }], report, instructions };
  },
};
