import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { allSteps } from "../../engine/document/lookup.ts";
import { stepName } from "../../engine/kinds/catalog.ts";
import { exportProject } from "../../formats/export.ts";
import { openFile } from "../../formats/open.ts";
import { catalog } from "../../nodes/index.ts";
import { installed, newPage, run } from "./tools.testing.ts";

const VERSION = "13.0.0";
const EXAMPLES = readdirSync("public/examples").filter((name) => name.endsWith(".callboard.json"));

/** Draws a diagram with Mermaid's browser bundle, and gives the text of each node. Rejects on a syntax error. */
async function draw(diagram) {
  // The bundle needs none of the package's dependencies.
  const folder = installed(`mermaid-${VERSION}`, (into) => {
    run(into, "npm", "pack", `mermaid@${VERSION}`);
    run(into, "tar", "-xzf", `mermaid-${VERSION}.tgz`, "package/dist/mermaid.min.js");
  });
  const page = await newPage();
  await page.addScriptTag({ path: join(folder, "package/dist/mermaid.min.js") });
  await page.evaluate(async (text) => {
    document.body.innerHTML = (await globalThis.mermaid.render("flow", text)).svg;
  }, diagram);
  return page.locator(".node").allTextContents();
}

/** Mermaid drops the space where it wraps a line. */
const unspaced = (text) => text.replaceAll(" ", "");

test.each(EXAMPLES)("Mermaid draws every step of %s", async (name) => {
  const { project } = (await openFile(readFileSync(join("public/examples", name), "utf8"), name)).value;
  const { files } = await exportProject({ project, catalog }, "mermaid", {});
  const labels = allSteps(project).flatMap((step) => [
    stepName(catalog, step),
    ...(step.anywhere ? ["From anywhere"] : []),
  ]);
  const nodes = (await draw(files[0].text)).map(unspaced);

  expect(nodes).toHaveLength(labels.length);
  for (const label of labels) expect(nodes).toContainEqual(expect.stringContaining(unspaced(label)));
});

test("Mermaid refuses a broken diagram", async () => {
  await expect(draw('flowchart LR\n  a["unclosed] --> b')).rejects.toThrow("Error at line 2");
});
