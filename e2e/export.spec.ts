import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { seriousViolations } from "./driver/accessibility.ts";
import { exportDialog, exportedFile, openExport } from "./driver/export.ts";
import { chooseFile, chooseFromProjectMenu, openProject, visit } from "./driver/shell.ts";

const LIVE = "+12125550142";

function flow(destination: object, agent: object = {}, more: object = {}) {
  const steps = [
    { id: "start", kind: "start", links: { next: "agent" } },
    {
      id: "agent",
      kind: "agent",
      name: "Front",
      conditions: [{ id: "person", type: "words", text: "They want a person" }],
      links: { person: "transfer" },
      ...agent,
    },
    { id: "transfer", kind: "transfer", name: "To the desk", config: { destination: "desk" } },
  ];
  return {
    name: "Desk line",
    destinations: [{ id: "desk", name: "Desk", live: LIVE, ...destination }],
    flows: [{ id: "main", steps }],
    ...more,
  };
}

test.beforeEach(({ page }) => visit(page));

test("a sound flow exports as the project file in two clicks", async ({ page }) => {
  await openExport(page);
  expect(JSON.parse(await exportedFile(page)).format).toBe("callboard");
  await expect(exportDialog(page)).toBeHidden();
});

test("an unsupported step blocks the export, leads to its step, and can go as a draft", async ({ page }) => {
  await openProject(page, flow({}));
  const dialog = await openExport(page, "Pipecat");
  const blocker = dialog.getByRole("list", { name: "What blocks the export" }).getByRole("button");
  await expect(blocker).toHaveText(/To the desk: Pipecat does this only in Python/);
  await expect(dialog.getByRole("button", { name: "Download" })).toBeDisabled();
  await dialog.getByRole("checkbox", { name: "Export as a draft anyway" }).check();
  expect(JSON.parse(await exportedFile(page)).initial_node).toBe("agent");

  expect(await seriousViolations(page, "[role=dialog]")).toEqual([]);

  await blocker.click();
  await expect(dialog).toBeHidden();
  await expect(
    page.getByRole("textbox", { name: /name/i }).and(page.locator('[value="To the desk"]')),
  ).toBeVisible();
});

test("test destinations never hold a live number unannounced", async ({ page }) => {
  await openProject(page, flow({}));
  const dialog = await openExport(page, "Vapi");
  await expect(dialog.getByRole("list", { name: "Approximated steps" })).toContainText(
    "A failed transfer ends the call",
  );
  await dialog.getByRole("radio", { name: "Test", exact: true }).click();
  await expect(dialog.getByRole("list", { name: "What blocks the export" })).toContainText(
    "Desk has no test value",
  );
  await expect(dialog.getByRole("button", { name: "Download" })).toBeDisabled();
  await page.keyboard.press("Escape");

  await openProject(page, { ...flow({ test: "+12125550199" }), name: "With a test number" });
  await openExport(page, "Vapi");
  await dialog.getByRole("radio", { name: "Test", exact: true }).click();
  const text = await exportedFile(page);
  expect([text.includes("+12125550199"), text.includes(LIVE)]).toEqual([true, false]);
});

test("every file downloads, with the secrets to enter and the steps to join them", async ({ page }) => {
  const config = { url: "https://api.example.com/hours", auth: "bearer", token: "{{vars.hours_key}}" };
  const library = {
    library: [{ id: "hours", kind: "api-tool", name: "hours", config }],
    secrets: [{ name: "hours_key" }],
  };
  await openProject(
    page,
    flow({}, { tools: [{ id: "t", kind: "use-tool", config: { item: "hours" } }] }, library),
  );
  const dialog = await openExport(page, "ElevenLabs");
  await expect(dialog.getByRole("list", { name: "Secrets to enter" })).toHaveText("{{vars.hours_key}}");
  await expect(dialog.getByRole("list", { name: "What to do next" })).toContainText("ID_OF_hours");
  const names: string[] = [];
  page.on("download", (download) => names.push(download.suggestedFilename()));
  await dialog.getByRole("button", { name: "Download 2 files" }).click();
  await expect
    .poll(() => names.toSorted())
    .toEqual(["desk-line-elevenlabs-tool-hours.json", "desk-line-elevenlabs.json"]);
});

test("an assistant that a squad only names can be added, after the import or later", async ({ page }) => {
  await chooseFile(page, "squad.json", readFileSync("formats/vapi/squad.fixture.json"));
  await page.getByRole("button", { name: "Add missing files" }).click();
  const dialog = page.getByRole("dialog", { name: "Add missing files" });
  const add = (content: object) =>
    dialog.getByLabel("Files to add").setInputFiles({
      name: "refunds.json",
      mimeType: "application/json",
      buffer: Buffer.from(JSON.stringify(content)),
    });
  await expect(dialog.getByRole("list", { name: "Missing" })).toContainText("refunds-id");
  await add({ hello: 1 });
  await expect(dialog.getByRole("alert")).toContainText("refunds.json was not added");
  await dialog.getByRole("button", { name: "Done" }).click();

  await chooseFromProjectMenu(page, "Add missing files");
  await add({ id: "refunds-id", name: "Refunds", model: { provider: "openai", messages: [] } });
  await expect(dialog).toContainText("This project holds everything that it refers to.");
});
