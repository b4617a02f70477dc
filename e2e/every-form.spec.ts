import { expect, test } from "@playwright/test";
import { fieldValues } from "../engine/kinds/config.ts";
import { catalog } from "../nodes/index.ts";
import { axe } from "./driver/accessibility.ts";
import {
  addTool,
  form,
  openFromTab,
  openStep,
  part,
  pick,
  picker,
  textbox,
  expandAll,
} from "./driver/forms.ts";
import { chooseFile, chooseFromProjectMenu, openProject, projectName, visit } from "./driver/shell.ts";
import { frontDesk } from "./fixtures/front-desk.ts";

const kinds = [...catalog.kinds.values()];

/** A row in every list, so that the fields of rows are drawn too. */
function withRows(fields) {
  const nested = Object.entries(fields).filter(
    ([, field]) => field.type === "list" || field.type === "group",
  );
  return Object.fromEntries(
    nested.map(([key, field]) => [
      key,
      field.type === "list" ? [withRows(field.form)] : withRows(field.form),
    ]),
  );
}

async function expectSound(page, name, fields = {}, mount = "step") {
  await expandAll(page);
  await expect(form(page).locator("[aria-busy=true]")).toHaveCount(0);
  for (const { field, applies, path } of fieldValues(fields, withRows(fields), mount)) {
    // A field with `choices` shows only once the project offers some.
    if (applies && !field.hidden && !field.choices && !fields[path[0]].hidden)
      await expect(
        form(page).getByLabel(field.label, { exact: true }).first(),
        `${name}: ${field.label}`,
      ).toBeAttached();
  }
  const { violations } = await (
    await axe(page)
  )
    .setLegacyMode()
    .include("[aria-label=Details]")
    .withTags(["wcag2a", "wcag2aa"])
    .analyze();
  expect
    .soft(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      name,
    )
    .toEqual([]);
  const spill = await form(page)
    .locator(".inspector-body")
    .evaluate((body) => body.scrollWidth - body.clientWidth);
  expect.soft(spill, `${name} is wider than its panel`).toBe(0);
}

test.use({ viewport: { width: 1280, height: 720 } });
test.beforeEach(({ page }) => visit(page));

test("every kind of step has a form with every control labelled", async ({ page }) => {
  const stepKinds = kinds.filter(({ step }) => step);
  const steps = stepKinds.map(({ kind, label, form }) => ({
    id: kind,
    kind,
    name: `My ${label}`,
    config: withRows(form),
  }));
  await openProject(page, { name: "Steps", flows: [{ id: "main", steps }] });
  for (const { label, form } of stepKinds) {
    await openStep(page, `My ${label}`);
    await expectSound(page, label, form);
  }
});

test("every tool has a form with every control labelled", async ({ page }) => {
  const toolKinds = kinds.filter(({ tool }) => tool);
  const steps = toolKinds.map(({ kind, form }) => ({
    id: kind,
    kind: "conversation",
    name: `With ${kind}`,
    tools: [{ id: "tool", kind, config: withRows(form) }],
  }));
  await openProject(page, { name: "Tools", flows: [{ id: "main", steps }] });
  for (const { kind, form } of toolKinds) {
    await openStep(page, `With ${kind}`);
    await expectSound(page, kind, form, "tool");
  }
});

test("library items, variables, destinations and the settings have every control labelled", async ({
  page,
}) => {
  const libraryKinds = [...catalog.libraryKinds.values()];
  const library = libraryKinds.map(({ kind, label, form }) => ({
    id: kind,
    kind,
    name: `My ${label}`,
    config: withRows(form),
  }));
  await openProject(page, { ...frontDesk, library });
  for (const { label, form } of libraryKinds) {
    await openFromTab(page, "Library", `My ${label}`);
    await expectSound(page, label, form, "library");
  }
  await openFromTab(page, "Variables", "tries");
  await expectSound(page, "A variable");
  await openFromTab(page, "Destinations", "Billing");
  await expectSound(page, "A destination");
  await openStep(page, "Too many");
  await form(page).getByRole("switch", { name: "From anywhere" }).click();
  await expectSound(page, "A rule, from anywhere");
  await openStep(page, "Reception");
  await addTool(page, "Transfer");
  await expectSound(page, "An agent with a tool");
  await chooseFromProjectMenu(page, "Project settings");
  await expectSound(page, "The settings");
});

test("no field of a step or its tools loses a keystroke", async ({ page }) => {
  test.slow();
  const more = {
    conditions: [{ id: "words", type: "words", text: "" }],
    anywhere: { type: "words", text: "", goBack: [{ id: "back", type: "words", text: "" }] },
  };
  const tools = kinds
    .filter(({ tool }) => tool)
    .map(({ kind, form }) => ({ id: kind, kind, config: withRows(form) }));
  const steps = [
    ...kinds.filter(({ step }) => step).map(({ kind, form }) => ({ id: kind, kind, config: withRows(form) })),
    { id: "talk", kind: "conversation", tools, ...more },
    // Its form embeds the form of a destination with the same id.
    { id: "billing", kind: "transfer", config: { destination: "billing" } },
  ].map((step) => ({ ...step, name: `My ${step.id}` }));
  await openProject(page, { ...frontDesk, flows: [{ id: "main", steps }] });
  let typed = 0;
  for (const { name } of steps) {
    await openStep(page, name);
    await expandAll(page);
    const boxes = form(page)
      .locator(".inspector-body")
      .locator("textarea, input:not([role], [type]), input[type=text]:not([role])");
    for (const box of await boxes.filter({ visible: true }).elementHandles()) {
      await box.selectText();
      await page.keyboard.type("123");
      expect
        .soft(
          await box.inputValue(),
          `${name}: ${await box.evaluate((input) => input.closest("[data-path]")?.dataset.path)}`,
        )
        .toBe("123");
      typed++;
    }
  }
  expect(typed).toBeGreaterThan(100);
});

test("the rest of a form shows what is typed, without the field being left", async ({ page }) => {
  await openProject(page, frontDesk);
  await openStep(page, "Count it");
  await pick(form(page), "Failed goes to", "Count it");
  await form(page).getByRole("textbox", { name: "Step name" }).selectText();
  await page.keyboard.type("Tally");
  await expect(picker(form(page), "Failed goes to")).toHaveValue("Tally");
});

test("a tap that leaves the focus in a condition loses nothing that was just typed there", async ({
  page,
}) => {
  const conditions = ["a", "b"].map((id) => ({ id, type: "words", text: "" }));
  const steps = [{ id: "talk", kind: "conversation", name: "Talk", conditions }];
  await openProject(page, { name: "Taps", flows: [{ id: "main", steps }] });
  await openStep(page, "Talk");
  const remove = await form(page).getByRole("button", { name: "Delete condition 2" }).elementHandle();
  const when = textbox(part(page, "Condition 1"), "When");
  await when.focus();
  await remove.evaluate(async (button: HTMLElement) => {
    document.execCommand("insertText", false, "Asks");
    await Promise.resolve();
    button.click();
  });
  await expect(part(page, "Condition 2")).toHaveCount(0);
  await expect(when).toHaveValue("Asks");
});

test("a read-only project shows every field and lets none be changed", async ({ page }) => {
  await chooseFile(
    page,
    "newer.callboard.json",
    JSON.stringify({ ...frontDesk, format: "callboard", version: 999 }),
  );
  await expect(projectName(page)).toHaveValue(frontDesk.name);
  await openStep(page, "Reception");
  await expect(form(page).getByRole("textbox", { name: "Voice" })).toBeDisabled();
  await expect(form(page).locator(":is(input, textarea, select, [role=switch]):enabled")).toHaveCount(0);
});
