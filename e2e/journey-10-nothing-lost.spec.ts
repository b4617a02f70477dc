import { randomBytes } from "node:crypto";
import { expect, test } from "@playwright/test";
import { releasedText } from "../integration/samples.ts";
import { leaveEditor, readStore, writeStore } from "./driver/browser-store.ts";
import {
  banner,
  chooseFromProjectMenu,
  downloadedBy,
  expectSaved,
  listedProjects,
  openProject,
  projectFile,
  projectName,
  rename,
  visit,
} from "./driver/shell.ts";

test("a keystroke right before the tab closes is there next time", async ({ page, context }) => {
  await visit(page);
  await rename(page, "Front des");
  await projectName(page).press("k");
  await Promise.all([page.waitForEvent("close"), page.close({ runBeforeUnload: true })]);
  const next = await context.newPage();
  await visit(next);
  await expect(projectName(next)).toHaveValue("Front desk");

  // And again before this visit has saved anything.
  await projectName(next).fill("Front desk 2");
  await next.reload();
  await expect(await listedProjects(next)).toHaveText([/^Front desk 2/]);
});

test("full storage is on screen with a download, and the work is saved once there is room", async ({
  page,
  context,
  baseURL,
}) => {
  const browser = await context.newCDPSession(page);
  await leaveEditor(page);
  await browser.send("Storage.overrideQuotaForOrigin", { origin: baseURL, quotaSize: 400_000 });
  await visit(page);
  const description = randomBytes(600_000).toString("base64");
  await openProject(page, { name: "Large", description, flows: [{ id: "main" }] });
  await projectName(page).fill("Large and edited");
  const failure = banner(page, "storage is full");
  const file = await downloadedBy(page, () => failure.getByRole("button", { name: "Download" }).click());
  expect(JSON.parse(file)).toMatchObject({ name: "Large and edited", description });

  await page.reload();
  await expect(projectName(page)).toHaveValue("Large and edited");
  await chooseFromProjectMenu(page, "New blank project");
  await expect(banner(page, "Download it before")).toBeVisible();

  await browser.send("Storage.overrideQuotaForOrigin", { origin: baseURL });
  await failure.getByRole("button", { name: "Try again" }).click();
  await expectSaved(page);
  await page.reload();
  await expect(await listedProjects(page)).toHaveText([/^Large and edited/, /^Dental/]);
});

test("a browser that blocks storage still edits, and says that nothing is saved", async ({ page }) => {
  await page.addInitScript(() => {
    for (const name of ["indexedDB", "localStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Blocked", "SecurityError");
        },
      });
    }
  });
  await page.goto("/");
  await projectName(page).fill("Only here");
  await expect(banner(page, "not saved")).toBeVisible();
  expect(JSON.parse(await projectFile(page)).name).toBe("Only here");
});

const DAMAGE = {
  "latest edits": [
    ({ heads: [[id, head]] }) => ({ heads: [[id, { ...head, patch: head.patch.slice(0, -4) }]] }),
    /^Kept$/,
  ],
  record: [({ heads: [[id]] }) => ({ heads: [[id, { id, name: 7 }]] }), /^Kept$/],
  "latest version": [({ texts }) => ({ texts: [[texts.at(-1)[0], '{"format":"callboard"}']] }), /^Dental/],
};

for (const [part, [damage, lastGood]] of Object.entries(DAMAGE)) {
  test(`damage to a stored project's ${part} opens the last good version`, async ({ page }) => {
    await visit(page);
    await rename(page, "Kept");
    await page.keyboard.press("ControlOrMeta+s");
    await expect(page.getByText("kept in the history")).toBeVisible();
    await rename(page, "Latest");
    await leaveEditor(page);
    await writeStore(page, damage(await readStore(page)));
    await page.goto("/");
    await page
      .getByRole("dialog", { name: "An earlier version was opened" })
      .getByRole("button", { name: "OK" })
      .click();
    await expect(projectName(page)).toHaveValue(lastGood);
    await rename(page, "Repaired");
    await visit(page);
    await expect(projectName(page)).toHaveValue("Repaired");
  });
}

test("a panel that fails leaves the rest working and saving", async ({ page }) => {
  await page.route("**/assets/VariablesPanel-*.js", (route) => route.abort());
  await visit(page);
  await projectName(page).fill("Before the crash");
  await page.getByRole("tab", { name: "Variables" }).click();
  await expect(banner(page, "stopped working")).toBeVisible();
  await expect(projectName(page)).toHaveValue("Before the crash");
  await rename(page, "After the crash");
  await page.reload();
  await expect(projectName(page)).toHaveValue("After the crash");
});

test("a browser store of format 1 opens whole, with its versions and its journal", async ({ page }) => {
  const { stores, journal, project } = JSON.parse(releasedText("v1/browser-store.json"));
  await leaveEditor(page);
  await writeStore(page, stores);
  await page.evaluate((entries) => Object.assign(localStorage, entries) && undefined, journal);
  await visit(page);
  expect(JSON.parse(await projectFile(page))).toMatchObject(project);
  await chooseFromProjectMenu(page, "Version history");
  const first = page.getByRole("listitem").filter({ hasText: "First version" });
  const file = await downloadedBy(page, () => first.getByRole("button", { name: "Download" }).click());
  expect(JSON.parse(file).flows).toMatchObject(project.flows);
});

test("a name that is still being typed when the tab reloads is kept", async ({ page }) => {
  await visit(page);
  await openProject(page, { name: "Names", variables: [{ name: "tries" }], flows: [{ id: "main" }] });
  await page.getByRole("tab", { name: "Variables" }).click();
  await page
    .getByRole("tabpanel")
    .getByRole("button", { name: /^tries/ })
    .click();
  await page.getByRole("complementary", { name: "Details" }).getByRole("textbox").first().fill("attempts");
  await page.reload();
  expect(JSON.parse(await projectFile(page)).variables).toMatchObject([{ name: "attempts" }]);
});
