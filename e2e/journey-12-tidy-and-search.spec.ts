import { expect, test, type Page } from "@playwright/test";
import { drawFlow } from "../engine/diagram/diagram.ts";
import { hasOverlaps } from "../engine/diagram/placement.ts";
import { mainFlow } from "../engine/document/lookup.ts";
import { catalog } from "../nodes/index.ts";
import { card, savedFlow } from "./driver/canvas.ts";
import { chooseFile, openProject, visit } from "./driver/shell.ts";
import { heapedRetellFlow } from "./fixtures/canvas-flows.ts";

async function drawn(page: Page) {
  const { project } = await savedFlow(page);
  return drawFlow({ project, catalog }, mainFlow(project));
}

test.beforeEach(async ({ page }) => {
  await visit(page);
  await chooseFile(page, "heap.json", JSON.stringify(heapedRetellFlow()));
  await expect(page.getByRole("textbox", { name: "Project name" })).toHaveValue(/heap/i);
  await page.keyboard.press("Escape");
});

test("an imported heap is parted with no undo step, and tidying up puts it in the order of the call", async ({
  page,
}) => {
  const undo = page.getByRole("button", { name: /^Undo/ });
  const imported = await drawn(page);
  expect(imported.geometry.spots.all.length).toBeGreaterThanOrEqual(50);
  expect(hasOverlaps(imported)).toBe(false);
  await expect(undo).toBeDisabled();

  await page.getByRole("button", { name: "Tidy up", exact: true }).click();
  await expect(undo).toBeEnabled();
  const tidy = await drawn(page);
  expect(hasOverlaps(tidy)).toBe(false);
  const backwards = tidy.geometry.links.filter(({ from, to }) => to.x < from.x);
  expect(backwards.map(({ target }) => target)).toEqual(Array(6).fill("topic-0"));
  await expect(card(page, "Start")).toBeInViewport();

  await undo.click();
  expect((await drawn(page)).geometry.spots.all).toEqual(imported.geometry.spots.all);
});

test("search finds a step by its name, and by its words inside a subflow", async ({ page }) => {
  for (const [words, name] of [
    ["Topic 41", "Topic 41"],
    ["lighthouse", "Directions"],
  ] as const) {
    await page.keyboard.press("ControlOrMeta+K");
    await page.getByRole("dialog").getByRole("combobox").fill(words);
    await page.getByRole("option", { name }).first().click();
    await expect(card(page, name)).toBeInViewport();
    await expect(card(page, name)).toHaveAttribute("aria-current", "true");
  }
  await expect(page.getByRole("navigation", { name: "Flows" })).toContainText("Parking");
});

test("cards that the designer overlaps after an import stay so when the project is opened again", async ({
  page,
}) => {
  const { project } = await savedFlow(page);
  const [first, second] = mainFlow(project).steps;
  const positions = { ...project.layout.positions, [second!.id]: project.layout.positions[first!.id] };
  await openProject(page, { ...project, name: "Stacked", layout: { ...project.layout, positions } });
  expect((await savedFlow(page)).project.layout.positions).toEqual(positions);
});
