import { expect, test, type Page } from "@playwright/test";
import { generateFlow } from "../integration/generated-flows.ts";
import {
  canvas,
  card,
  cards,
  drag,
  fitFlow,
  onScreen,
  pointOnLink,
  savedFlow,
  settled,
  zoomLevel,
  type Point,
} from "./driver/canvas.ts";
import { openProject, visit } from "./driver/shell.ts";

const flow = generateFlow("deep", 400);
const inside = (id: string): Point => ({
  x: flow.layout.positions[id]!.x + 124,
  y: flow.layout.positions[id]!.y + 40,
});

/** The overview's colour at a point on the screen. */
function colourAt(page: Page, point: Point): Promise<string> {
  return page.locator('.overview[data-layer="flow"]').evaluate((layer: HTMLCanvasElement, { x, y }) => {
    const box = layer.getBoundingClientRect();
    const at = [((x - box.x) / box.width) * layer.width, ((y - box.y) / box.height) * layer.height] as const;
    return layer
      .getContext("2d")!
      .getImageData(...at, 1, 1)
      .data.join();
  }, point);
}

test.beforeEach(({ page }) => visit(page));

test("a flow of 2,000 steps opens at its start, readable, with only the cards near the view", async ({
  page,
}) => {
  await openProject(page, generateFlow("long-links", 2000));
  await expect(card(page, "start")).toBeInViewport();
  await expect(zoomLevel(page)).toHaveText("80%");
  expect(await cards(page).count()).toBeLessThan(40);

  const gap = await onScreen(page, { x: 700, y: 620 });
  for (let pans = 0; pans < 3; pans++)
    await drag(page, { x: gap.x, y: gap.y }, { x: gap.x - 304, y: gap.y - 272 });
  await expect(card(page, "start")).toHaveCount(0);
  expect(await cards(page).count()).toBeLessThan(40);
});

test("zoomed out, cards are clicked, dragged and box-selected", async ({ page }) => {
  await openProject(page, flow);
  await fitFlow(page);
  await expect(cards(page)).toHaveCount(0);

  const held = await onScreen(page, inside("s45"));
  await page.mouse.click(held.x, held.y);
  await expect(page.getByRole("complementary", { name: "Details" }).getByRole("textbox").first()).toHaveValue(
    "Step s45",
  );

  await page.keyboard.down("Shift");
  await drag(page, await onScreen(page, { x: -150, y: -150 }), await onScreen(page, inside("s19")));
  await page.keyboard.up("Shift");
  await expect(page.getByRole("group", { name: "Selected steps" })).toContainText("5 steps");

  await drag(page, held, await onScreen(page, { x: inside("s45").x, y: inside("s45").y + 170 }));
  const { project } = await savedFlow(page);
  const moved = Object.entries(project.layout.positions).filter(
    ([id, { y }]) => y !== flow.layout.positions[id]!.y,
  );
  expect(moved.map(([id]) => id).sort()).toEqual(["agent", "s18", "s19", "s45", "start"]);
});

test("zoomed out, a call's path shows", async ({ page }) => {
  await openProject(page, flow);
  await page.getByRole("button", { name: "Play a call" }).click();
  await expect(canvas(page).locator('.card[data-tone="current"]')).toBeInViewport();
  await fitFlow(page);
  const colours = [];
  for (const id of ["start", "s0", "s5", "s7"])
    colours.push(await colourAt(page, await onScreen(page, inside(id))));
  const [visited, current, ...untouched] = colours;
  expect(untouched[0]).toBe(untouched[1]);
  expect(new Set([visited, current, untouched[0]]).size).toBe(3);
});

test("a link that crosses the screen is drawn, and can be selected, with both its ends far off it", async ({
  page,
}) => {
  const steps = [
    { id: "start", kind: "start", links: { next: "end" } },
    { id: "end", kind: "end" },
  ];
  const positions = { start: { x: 0, y: 0 }, end: { x: 20_000, y: 38 } };
  await openProject(page, { name: "Far apart", flows: [{ id: "main", steps }], layout: { positions } });
  await page.getByRole("img", { name: "Map of the flow" }).click();
  await settled(page);
  await expect(cards(page)).toHaveCount(0);

  const line = page.locator(".passing-links path");
  expect((await line.boundingBox())!.width).toBeGreaterThan((await canvas(page).boundingBox())!.width);
  const { x, y } = await pointOnLink(page.locator(".passing-links"), 0.5);
  await page.mouse.click(x, y);
  await expect(line).toHaveAttribute("data-look", "selected");
  await page.keyboard.press("Delete");
  await expect(line).toHaveCount(0);
});
