import { expect } from "@playwright/test";
import { releasedText } from "../integration/samples.ts";
import { writeStore } from "./driver/browser-store.ts";
import { test } from "./driver/served-file.ts";
import {
  banner,
  chooseFromProjectMenu,
  expectSaved,
  listedProjects,
  projectName,
  rename,
  visit,
} from "./driver/shell.ts";

const fileNamed = (name) =>
  JSON.stringify({
    format: "callboard",
    version: 1,
    name,
    flows: [{ id: "main", steps: [{ id: "s", kind: "start" }] }],
  });
const nameIn = (file) => JSON.parse(file.read()).name;
const returnTo = (page) => page.evaluate(() => dispatchEvent(new Event("focus")));

test.describe("one project in two tabs", () => {
  let other;
  test.beforeEach(async ({ page, context }) => {
    await visit(page);
    await visit((other = await context.newPage()));
    await rename(other, "From the other tab");
  });

  test("the stale tab stops writing and keeps its work as a copy", async ({ page }) => {
    await projectName(page).fill("From this tab");
    await expect(banner(page, "changed in another tab")).toBeVisible();
    await other.reload();
    await expect(projectName(other)).toHaveValue("From the other tab");
    await page.getByRole("button", { name: "Keep mine as a copy" }).click();
    await expectSaved(page);
    await expect(await listedProjects(other)).toHaveText([/^From this tab \(copy\)/, /^From the other tab/]);
  });

  test("a stale tab that is closed leaves its work as a copy", async ({ page }) => {
    await projectName(page).fill("From this tab");
    await page.goto("about:blank");
    await other.reload();
    await expect(await listedProjects(other)).toHaveText([
      /^From this tab \(recovered\)/,
      /^From the other tab/,
    ]);
  });

  test("a tab with nothing unsaved catches up when it is returned to", async ({ page }) => {
    await returnTo(page);
    await expect(projectName(page)).toHaveValue("From the other tab");
    await rename(page, "And on from there");
  });
});

test.describe("a file on disk", () => {
  test("is left alone until it is edited, then saved, even as the tab closes", async ({ page, serve }) => {
    const file = await serve(fileNamed("On disk"));
    await visit(page, file.url);
    await expect(projectName(page)).toHaveValue("On disk");
    await page.keyboard.press("ControlOrMeta+s");
    await expect(page.getByText("kept in the history")).toBeVisible();
    expect(file.read()).toBe(fileNamed("On disk"));
    await rename(page, "Edited");
    expect(nameIn(file)).toBe("Edited");
    await projectName(page).fill("Last words");
    await page.goto("about:blank");
    await expect.poll(() => nameIn(file)).toBe("Last words");
    await visit(page, file.url);
    await expect(await listedProjects(page)).toHaveText([/^Last words/]);
  });

  test("changed while open is not overwritten, and loading it keeps the edits as a version", async ({
    page,
    serve,
  }) => {
    const file = await serve(fileNamed("On disk"));
    await visit(page, file.url);
    file.write(fileNamed("Theirs"));
    await projectName(page).fill("Mine");
    await expect(banner(page, "changed on disk")).toBeVisible();
    await page.reload();
    await expect(banner(page, "changed on disk")).toBeVisible();
    await expect(projectName(page)).toHaveValue("Mine");
    await page.getByRole("button", { name: "Load the file" }).click();
    await expect(projectName(page)).toHaveValue("Theirs");
    await expectSaved(page);
    expect(file.read()).toBe(fileNamed("Theirs"));
    await chooseFromProjectMenu(page, "Version history");
    await expect(page.getByRole("list", { name: "Versions" })).toContainText("Mine");
  });

  test("is replaced only when asked, and what it held is kept", async ({ page, serve }) => {
    const file = await serve(fileNamed("On disk"));
    await visit(page, file.url);
    file.write(fileNamed("Theirs"));
    await projectName(page).fill("Mine");
    await page.getByRole("button", { name: "Replace it with mine" }).click();
    await expectSaved(page);
    expect(nameIn(file)).toBe("Mine");
    await expect(await listedProjects(page)).toHaveText([/^Theirs \(as it was on disk\)/, /^Mine/]);
  });

  test("changed while nothing is unsaved is simply loaded", async ({ page, serve }) => {
    const file = await serve(fileNamed("On disk"));
    await visit(page, file.url);
    await rename(page, "Mine");
    file.write(fileNamed("Theirs"));
    await returnTo(page);
    await expect(projectName(page)).toHaveValue("Theirs");
    await rename(page, "Both");
    expect(nameIn(file)).toBe("Both");
  });

  test("gets the edits made while the server was down", async ({ page, serve }) => {
    const file = await serve(fileNamed("On disk"));
    await visit(page, file.url);
    await file.stop();
    await projectName(page).fill("Meanwhile");
    await expect(banner(page, "not answering")).toBeVisible();
    await file.restart();
    await expectSaved(page);
    expect(nameIn(file)).toBe("Meanwhile");
  });

  test("in another builder's format is imported once and never written", async ({ page, serve }) => {
    const text = JSON.stringify({
      general_prompt: "Help the caller.",
      begin_message: "Hello",
      general_tools: [],
      model: "gpt-4.1",
    });
    const file = await serve(text, false);
    await page.goto(file.url);
    await expect(page.getByText(/as a new project/)).toBeVisible();
    await page.keyboard.press("Escape");
    await rename(page, "Mine");
    await page.goto("about:blank");
    await visit(page, file.url);
    await expect(await listedProjects(page)).toHaveText([/^Mine/]);
    expect(file.read()).toBe(text);
  });
});

test("a browser store of format 1 keeps its theme, and saves the edits that had not reached its file", async ({
  page,
  serve,
}) => {
  const frozen = JSON.parse(releasedText("v1/browser-served-file.json"));
  const file = await serve(frozen.file);
  const [[, link]] = frozen.stores.files;
  await page.goto(new URL("favicon.svg", file.url).href);
  await writeStore(page, { ...frozen.stores, files: [[file.path, { ...link, path: file.path }]] });
  await page.evaluate((entries) => Object.assign(localStorage, entries) && undefined, frozen.localStorage);
  await visit(page, file.url);
  await expect.poll(() => nameIn(file)).toBe("Not yet on disk");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});
