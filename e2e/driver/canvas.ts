import { expect, type Locator, type Page } from "@playwright/test";
import { allSteps } from "../../engine/document/lookup.ts";
import type { Project } from "../../engine/document/project.ts";
import { projectFile } from "./shell.ts";

export interface Point {
  x: number;
  y: number;
}

export const canvas = (page: Page): Locator => page.getByRole("region", { name: "Canvas" });
/** Only the cards in and around the view exist. */
export const cards = (page: Page): Locator => canvas(page).locator(".card");
export const card = (page: Page, name: string): Locator =>
  canvas(page).getByRole("group", { name, exact: true });
export const selectedCards = (page: Page): Locator => canvas(page).locator(".card[aria-current]");
export const exitHandle = (from: Locator, exit: string): Locator =>
  from.getByRole("button", { name: `Link the exit ${exit}`, exact: true });
export const linkLine = (page: Page, from: string, exit: string, to: string): Locator =>
  canvas(page).getByRole("img", { name: `Link from ${from}, ${exit}, to ${to}`, exact: true });
export const paletteEntry = (page: Page, label: string): Locator =>
  page
    .getByRole("complementary", { name: "Building blocks" })
    .getByRole("button", { name: label, exact: true });
export const stepPicker = (page: Page): Locator => page.getByRole("dialog", { name: "Choose a step" });
export const zoomLevel = (page: Page): Locator =>
  page.getByRole("group", { name: "Canvas tools" }).getByRole("button", { name: /%$/ });

/** Waits until the viewport animation has ended. */
export async function settled(page: Page): Promise<void> {
  await page.locator(".react-flow__viewport").evaluate(async (viewport) => {
    for (let still = 0, last = ""; still < 5; last = viewport.style.transform) {
      await new Promise(requestAnimationFrame);
      still = viewport.style.transform === last ? still + 1 : 0;
    }
  });
}

/** A point of an element, as fractions of its width and height. */
export async function pointOf(element: Locator, across = 0.5, down = 0.5): Promise<Point> {
  await element.waitFor();
  await settled(element.page());
  const box = (await element.boundingBox())!;
  return { x: box.x + box.width * across, y: box.y + box.height * down };
}

/** Where a point of the flow is on the screen. */
export async function onScreen(page: Page, point: Point): Promise<Point> {
  const corner = await pointOf(canvas(page), 0, 0);
  const { zoom, x, y } = await page.locator(".react-flow__viewport").evaluate((viewport) => {
    const { a, e, f } = new DOMMatrix(viewport.style.transform);
    return { zoom: a, x: e, y: f };
  });
  return { x: corner.x + x + point.x * zoom, y: corner.y + y + point.y * zoom };
}

export async function pointOnLink(line: Locator, share = 0.2): Promise<Point> {
  await line.waitFor({ state: "attached" });
  await settled(line.page());
  return line.locator("path").evaluate((path: SVGPathElement, along) => {
    const { x, y } = path
      .getPointAtLength(path.getTotalLength() * along)
      .matrixTransform(path.getScreenCTM()!);
    return { x, y };
  }, share);
}

export async function drag(page: Page, from: Point, to: Point): Promise<void> {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 4 });
  await page.mouse.up();
}

/** The selected card, by its id, so that it can be found whatever it is renamed to. */
async function selectedCard(page: Page): Promise<Locator> {
  const id = await selectedCards(page).getAttribute("data-step");
  return canvas(page).locator(`.card[data-step="${id}"]`);
}

/** One click. The step follows the selected one, from its first free exit. */
export async function addStep(page: Page, label: string): Promise<Locator> {
  await paletteEntry(page, label).click();
  return selectedCard(page);
}

/** One drag, to a point on the screen. */
export async function dragOutStep(page: Page, label: string, to: Point): Promise<Locator> {
  await paletteEntry(page, label).scrollIntoViewIfNeeded();
  await drag(page, await pointOf(paletteEntry(page, label)), to);
  return selectedCard(page);
}

export async function selectStep(step: Locator): Promise<void> {
  await step.locator(".card-title").click();
  await expect(step).toHaveAttribute("aria-current", "true");
}

/** One drag. Both cards must be in view. */
export async function linkSteps(from: Locator, exit: string, to: Locator): Promise<void> {
  await drag(from.page(), await pointOf(exitHandle(from, exit)), await pointOf(to, 0.4, 0.3));
}

export async function pick(
  page: Page,
  group: "New step" | "Step in this flow",
  label: string,
): Promise<void> {
  await stepPicker(page)
    .getByRole("group", { name: group })
    .getByRole("option", { name: label, exact: true })
    .first()
    .click();
  await expect(stepPicker(page)).toBeHidden();
}

/** Two clicks. The step that is linked to need not be in view. */
export async function linkByName(from: Locator, exit: string, name: string): Promise<void> {
  await exitHandle(from, exit).click();
  await pick(from.page(), "Step in this flow", name);
}

export async function fitFlow(page: Page): Promise<void> {
  await page.getByRole("button", { name: "Fit the whole flow" }).click();
  await settled(page);
}

export async function clickEmptyCanvas(page: Page): Promise<void> {
  const { x, y } = await pointOf(canvas(page), 0.5, 0.03);
  await page.mouse.click(x, y);
}

/** The downloaded project, with a lookup of steps by name or else by kind. */
export async function savedFlow(page: Page) {
  const project: Project = JSON.parse(await projectFile(page));
  const steps = allSteps(project);
  const named = (name: string) =>
    steps.find((step) => step.name === name) ?? steps.findLast((step) => step.kind === name)!;
  return { project, steps, named, placeOf: (name: string) => project.layout.positions[named(name).id]! };
}
