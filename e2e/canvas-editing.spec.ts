import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { seriousViolations } from "./driver/accessibility.ts";
import {
  canvas,
  card,
  cards,
  drag,
  exitHandle,
  linkLine,
  pick,
  pointOf,
  pointOnLink,
  savedFlow,
  selectStep,
  stepPicker,
  zoomLevel,
} from "./driver/canvas.ts";
import { openProject, projectFile, visit } from "./driver/shell.ts";
import { retryLine } from "./fixtures/canvas-flows.ts";

test.beforeEach(async ({ page }) => {
  await visit(page);
  await openProject(page, retryLine);
});

test("a link is selected, led elsewhere by its end, given a step, and deleted", async ({ page }) => {
  const selectLink = async (to: string) => {
    const { x, y } = await pointOnLink(linkLine(page, "Count it", "Done", to), 0.16);
    await page.mouse.click(x, y);
  };
  await selectLink("Enough?");
  await drag(
    page,
    await pointOf(page.getByTitle("Drag to another step")),
    await pointOf(card(page, "Goodbye")),
  );
  await expect(linkLine(page, "Count it", "Done", "Goodbye")).toBeAttached();

  await canvas(page).getByRole("button", { name: "Insert a step on this link" }).click();
  await pick(page, "New step", "Say");
  await expect(linkLine(page, "Say", "Next", "Goodbye")).toBeAttached();

  await selectLink("Say");
  await canvas(page).getByRole("button", { name: "Delete this link" }).click();
  expect((await savedFlow(page)).named("Count it").links).toEqual({});
});

test("selected steps are aligned, nudged, and turned into a subflow that opens on a double-click", async ({
  page,
}) => {
  await selectStep(card(page, "Goodbye"));
  await card(page, "Start").click({ modifiers: ["Shift"] });
  await page.keyboard.press("Shift+ArrowRight");
  await page
    .getByRole("group", { name: "Selected steps" })
    .getByRole("button", { name: "Align top edges" })
    .click();
  const { placeOf } = await savedFlow(page);
  expect([placeOf("start"), placeOf("Goodbye")]).toEqual([
    { x: 24, y: -200 },
    { x: 728, y: -200 },
  ]);

  await selectStep(card(page, "Count it"));
  await card(page, "Enough?").click({ modifiers: ["Shift"] });
  await card(page, "Enough?").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Turn into a subflow" }).click();
  await expect(linkLine(page, "Ring Billing", "Any other failure", "New subflow")).toBeAttached();
  await card(page, "New subflow").locator(".card-title").dblclick();
  await expect(card(page, "Count it")).toBeVisible();

  const flows = page.getByRole("navigation", { name: "Flows" });
  await flows.getByRole("button", { name: "New subflow" }).click();
  await page.getByRole("menuitem", { name: "Rename this subflow" }).click();
  await page.getByRole("dialog").getByRole("textbox", { name: "Subflow name" }).fill("Counting");
  await page.keyboard.press("Enter");
  await flows.getByRole("button", { name: "Main flow" }).click();
  await expect(card(page, "Counting")).toContainText("Runs Counting");
});

test("a sticky note is written, moved, resized and deleted", async ({ page }) => {
  const empty = await pointOf(canvas(page), 0.2, 0.68);
  await page.mouse.click(empty.x, empty.y, { button: "right" });
  await page.getByRole("menuitem", { name: "Add a sticky note" }).click();
  await expect(page.getByRole("textbox", { name: "Note" })).toBeFocused();
  const corner = await pointOf(canvas(page).getByRole("note"), 0, 0);
  expect(Math.hypot(corner.x - empty.x, corner.y - empty.y)).toBeLessThan(3);
  await page.keyboard.type("Ask legal about this");
  await page.keyboard.press("Escape");
  const [written] = (await savedFlow(page)).project.layout.notes;
  expect(written.text).toBe("Ask legal about this");

  const note = canvas(page).getByRole("note");
  const middle = await pointOf(note);
  await drag(page, middle, { x: middle.x + 60, y: middle.y });
  const grip = await pointOf(note.locator(".note-grip"));
  await drag(page, grip, { x: grip.x + 50, y: grip.y });
  const [changed] = (await savedFlow(page)).project.layout.notes;
  expect(changed.x).toBeGreaterThan(written.x + 50);
  expect(changed.width).toBeGreaterThan(written.width + 40);

  await note.click();
  await page.keyboard.press("Delete");
  await expect(note).toHaveCount(0);
});

test("outside Design, cards are selected but nothing is edited", async ({ page }) => {
  const before = await projectFile(page);
  await page.keyboard.press("Alt+3");
  await expect(exitHandle(card(page, "Count it"), "Done")).toHaveCount(0);
  await selectStep(card(page, "Count it"));
  await page.keyboard.press("Delete");
  const held = await pointOf(card(page, "Count it"));
  await drag(page, held, { x: held.x + 80, y: held.y + 80 });
  expect(await projectFile(page)).toBe(before);
});

test("the wheel zooms, and the picture holds the whole flow whatever is in view", async ({ page }) => {
  const middle = await pointOf(card(page, "Start"));
  await page.mouse.move(middle.x, middle.y);
  await page.mouse.wheel(0, -2000);
  await expect(zoomLevel(page)).toHaveText("200%");
  expect(await cards(page).count()).toBeLessThan(5);

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Save as a picture" }).click(),
  ]);
  const png = readFileSync(await download.path());
  expect(download.suggestedFilename()).toBe("retry-line.png");
  expect(png.toString("latin1", 1, 4)).toBe("PNG");
  expect(png.readUInt32BE(16)).toBeGreaterThan(2 * (704 + 248));
});

test("the canvas, the list of steps and the picker have no serious accessibility fault", async ({ page }) => {
  await selectStep(card(page, "Ring Billing"));
  await exitHandle(card(page, "Count it"), "Done").click();
  await expect(stepPicker(page)).toBeVisible();
  expect(await seriousViolations(page, ".canvas", ".palette", ".step-picker")).toEqual([]);
});
