import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { seriousViolations } from "./driver/accessibility.ts";
import { buildPlayAndExport } from "./driver/dental-line.ts";
import { openStep } from "./driver/forms.ts";
import { KEYBOARD } from "./driver/keyboard.ts";
import { chooseFile, chooseFromProjectMenu, projectName, visit } from "./driver/shell.ts";
import { playCall, respond, showView } from "./driver/simulator.ts";

test("the dental line is built, played, saved as a test and exported by keyboard alone", async ({ page }) => {
  await visit(page);
  const pointer = await page.evaluateHandle(() => {
    const counts = { presses: 0 };
    addEventListener("pointerdown", () => counts.presses++, true);
    return counts;
  });
  await KEYBOARD.press(page.getByRole("button", { name: "Templates" }));
  await KEYBOARD.press(page.getByRole("dialog").getByRole("button", { name: "Blank project" }));
  await expect(projectName(page)).toHaveValue("Untitled project");
  await buildPlayAndExport(page, KEYBOARD);
  expect(await pointer.jsonValue()).toEqual({ presses: 0 });
});

async function audit(page, what) {
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  expect.soft(await seriousViolations(page), what).toEqual([]);
}

async function auditDialog(page, what) {
  await expect(page.getByRole("dialog")).toBeVisible();
  await audit(page, what);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
}

for (const colorScheme of ["light", "dark"] as const)
  test.describe(`no serious accessibility finding, ${colorScheme}`, () => {
    test.beforeEach(async ({ page }) => {
      await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      await visit(page);
    });

    test("in Design and its dialogs", async ({ page }) => {
      await audit(page, "First visit");
      for (const [tab, step] of [
        ["Variables", "Receptionist"],
        ["Destinations", "To the front desk"],
        ["Library", "Are we open?"],
      ]) {
        await page.getByRole("tab", { name: tab }).click();
        await openStep(page, step);
        await audit(page, `${tab} and ${step}`);
      }
      await page.getByRole("button", { name: "Delete this step" }).click();
      await page.getByRole("button", { name: /\d problem/ }).click();
      await audit(page, "Problems");
      await page.getByRole("button", { name: "Link the exit Complete" }).click();
      await auditDialog(page, "Choose a step");
      for (const item of ["New from a template", "All projects", "Version history", "Keyboard shortcuts"]) {
        await chooseFromProjectMenu(page, item);
        await auditDialog(page, item);
      }
      for (const name of ["Search steps and commands", "Export"]) {
        await page.getByRole("banner").getByRole("button", { name }).click();
        await auditDialog(page, name);
      }
      await chooseFromProjectMenu(page, "Project settings");
      await audit(page, "Project settings");
    });

    test("in the dialogs of an import and of secrets", async ({ page }) => {
      await chooseFile(page, "squad.json", readFileSync("formats/vapi/squad.fixture.json"));
      await expect(page.getByRole("dialog", { name: /^Imported/ })).toBeVisible();
      await auditDialog(page, "Import notice");
      await chooseFromProjectMenu(page, "Add missing files");
      await auditDialog(page, "Add missing files");
      await chooseFile(page, "orders.json", readFileSync("public/examples/order-status.callboard.json"));
      await expect(projectName(page)).toHaveValue(/^Order status/);
      await page.getByRole("tab", { name: "Library" }).click();
      await page.getByRole("button", { name: /^Secrets/ }).click();
      await auditDialog(page, "Secrets");
    });

    test("in Simulate, Review and their dialogs", async ({ page }) => {
      await playCall(page);
      await respond(page, "Has said");
      await audit(page, "Keypad");
      await respond(page, "Press 123456");
      await respond(page, "Answers");
      for (const view of ["Variables", "What the model sees", "State", "Transcript"] as const) {
        await showView(page, view);
        await audit(page, view);
      }
      await respond(page, "They agree");
      for (const name of [/^Call set-up/, /^Live mode/]) {
        await page.getByRole("button", { name }).first().click();
        await auditDialog(page, name.source);
      }
      await page.getByRole("button", { name: "Save as test" }).first().click();
      await page.getByRole("radio", { name: "Review" }).click();
      const tabs = page.getByRole("complementary", { name: "Review" }).getByRole("tab");
      await expect(tabs.first()).toBeVisible();
      for (const tab of await tabs.all()) {
        await tab.click();
        await audit(page, `Review: ${await tab.textContent()}`);
      }
    });
  });
