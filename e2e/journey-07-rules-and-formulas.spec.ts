import { expect, test } from "@playwright/test";
import {
  choose,
  fillRow,
  form,
  linkExit,
  openStep,
  part,
  pick,
  picker,
  storedProject,
  storedStep,
  textbox,
} from "./driver/forms.ts";
import { openProject, projectFile, visit } from "./driver/shell.ts";
import { frontDesk } from "./fixtures/front-desk.ts";

let complaints;

test.beforeEach(async ({ page }) => {
  complaints = [];
  page.on(
    "console",
    (message) => ["error", "warning"].includes(message.type()) && complaints.push(message.text()),
  );
  page.on("pageerror", (error) => complaints.push(error.message));
  await visit(page);
  await openProject(page, frontDesk);
});

// Content security policy violations are logged to the console.
test.afterEach(() => expect(complaints).toEqual([]));

async function emptyFormula(page) {
  await openStep(page, "Too many");
  await choose(form(page), "Edit as", "Formula");
  await form(page).locator(".view-lines").click();
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.press("Delete");
}

test("a rule built from pickers goes to the formula and back without loss", async ({ page }) => {
  await openStep(page, "Too many");
  await page.getByRole("button", { name: "Add rule" }).click();
  const rule = part(page, "Condition 2");
  const row = (number) => rule.getByRole("group", { name: `Row ${number}` });
  await fillRow(row(1), "plan", "contains", " “gold” ");
  await rule.getByRole("button", { name: "Add row" }).click();
  await fillRow(row(2), "tries", "is less than");
  await row(2).getByRole("button", { name: "Use a variable" }).click();
  await pick(row(2), "Value", "tries_total");
  await choose(rule, "Which rows must be true", "Any is true");
  await pick(rule, "Goes to", "Goodbye");

  const built = await projectFile(page);
  const { conditions, links } = await storedStep(page, "sort");
  expect(conditions[1].text).toBe('contains(plan, "gold") or tries < tries_total');
  expect(links[conditions[1].id]).toBe("end");

  await choose(rule, "Edit as", "Formula");
  await expect(rule.locator(".view-lines")).toContainText("contains(plan,");
  await choose(rule, "Edit as", "Pickers");
  await expect(textbox(row(1), "Value")).toHaveValue("gold");
  await expect(picker(row(2), "Value")).toHaveValue("tries_total");
  expect(await projectFile(page)).toBe(built);
});

test("the formula editor loads on demand, completes, explains and underlines", async ({ page }) => {
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  await openStep(page, "Too many");
  expect(fetched.filter((url) => url.includes("CodeEditor"))).toEqual([]);
  await emptyFormula(page);
  expect(fetched.some((url) => url.includes("CodeEditor"))).toBe(true);

  await page.keyboard.type("tries_");
  await expect(page.locator(".suggest-widget .focused")).toContainText("tries_total");
  await page.keyboard.press("Enter");
  await page.keyboard.type(" * 2 > trise ");
  await expect(form(page).locator(".squiggly-error")).toHaveCount(1);
  await expect(form(page)).toContainText("Did you mean tries?");
  await expect(form(page)).toContainText("it stays a formula");
  await expect(form(page).getByRole("radio", { name: "Pickers" })).toBeDisabled();

  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ControlOrMeta+.");
  await expect(page.locator(".action-widget").first()).toContainText("Change to tries");
  await page.keyboard.press("Enter");
  await expect(form(page).locator(".squiggly-error")).toHaveCount(0);

  await form(page)
    .locator(".view-line")
    .getByText(/^tries\s*$/)
    .hover();
  await expect(page.locator(".monaco-hover:visible")).toContainText("Wrong entries so far");
  expect((await storedStep(page, "sort")).conditions[0].text).toBe("tries_total * 2 > tries ");
});

test("Tab and Escape leave the formula editor", async ({ page }) => {
  await emptyFormula(page);
  await page.keyboard.type("tries > 1");
  await page.keyboard.press("Tab");
  await expect(picker(form(page), "Goes to")).toBeFocused();
  await page.keyboard.press("Shift+Tab");
  await expect(textbox(form(page), "Formula")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(textbox(form(page), "Formula")).not.toBeFocused();
  await page.keyboard.press("Tab");
  await expect(picker(form(page), "Goes to")).toBeFocused();
});

test("typing {{ offers the variables, and can make a new one", async ({ page }) => {
  await openStep(page, "Reception");
  const greeting = textbox(form(page), "Greeting");
  await greeting.fill("");
  await greeting.pressSequentially("Your {{pl");
  await expect(page.getByRole("listbox", { name: "Variables" }).getByRole("option").first()).toContainText(
    "plan",
  );
  await page.keyboard.press("Enter");
  await page.keyboard.type(" plan, {{first_name");
  await page.getByRole("option", { name: "New variable “first_name”" }).click();
  await page.keyboard.type("!");
  await expect(greeting).toHaveValue("Your {{plan}} plan, {{first_name}}!");
  expect((await storedProject(page)).variables.at(-1)).toEqual({ name: "first_name", type: "text" });
});

test("a counter and a question for the model need no formula", async ({ page }) => {
  await openStep(page, "Count it");
  await page.getByRole("button", { name: "Add update" }).click();
  await pick(part(page, "Update 3"), "Variable", "misses");
  await choose(part(page, "Update 3"), "How", "Add");
  await page.getByRole("button", { name: "Add update" }).click();
  await pick(part(page, "Update 4"), "Variable", "upset");
  await choose(part(page, "Update 4"), "How", "Ask the model");
  await textbox(part(page, "Update 4"), "Question").fill('Did they say "enough"?');
  await choose(part(page, "Update 4"), "The answer is", "Yes or no");
  await linkExit(page, "Failed", "Goodbye");

  const { variables, flows } = await storedProject(page);
  expect(variables.slice(3)).toEqual([
    { name: "misses", type: "number", initial: 0 },
    { name: "upset", type: "boolean" },
  ]);
  expect(flows[0].steps[2].links.failed).toBe("end");
  expect(flows[0].steps[2].config.updates.slice(2)).toEqual([
    { variable: "misses", value: "misses + 1" },
    { variable: "upset", value: 'llm: "Did they say \\"enough\\"?"' },
  ]);
});
