import { expect, type Locator, type Page } from "@playwright/test";
import type { Flow, Step } from "../../engine/document/project.ts";
import { projectFile } from "./shell.ts";

// Each function that takes `within` works in the whole form or in one card of it, such as `part(page, "Condition 1")`.

export const form = (page: Page): Locator => page.getByRole("complementary", { name: "Details" });
export const part = (page: Page, name: string): Locator =>
  form(page).getByRole("group", { name, exact: true });
export const textbox = (within: Locator, name: string): Locator =>
  within.getByRole("textbox", { name, exact: true });
export const picker = (within: Locator, name: string): Locator =>
  within.getByRole("combobox", { name, exact: true });

/** Finds a step by its name and waits for its form. */
export async function openStep(page: Page, name: string): Promise<void> {
  await page.keyboard.press("ControlOrMeta+K");
  const search = page.getByRole("dialog");
  await search.getByRole("combobox").fill(name);
  await search
    .getByRole("option")
    .filter({ has: page.getByText(name, { exact: true }) })
    .first()
    .click();
  await expect(form(page).getByRole("heading", { name, exact: true, level: 2 })).toBeAttached();
}

export async function openFromTab(
  page: Page,
  tab: "Variables" | "Destinations" | "Library",
  name: string,
): Promise<void> {
  await page.getByRole("tab", { name: tab }).click();
  await page.getByRole("tabpanel").getByText(name, { exact: true }).first().click();
  await expect(form(page).getByRole("heading", { name, exact: true, level: 2 })).toBeVisible();
}

/** Types in a picker and takes its first entry. For a new name, that entry makes the variable, destination or item. */
export async function pick(within: Locator, name: string, text: string): Promise<void> {
  await picker(within, name).fill(text);
  await picker(within, name).press("Enter");
}

/** One of a fixed set of choices, whether they are drawn side by side or as a list. */
export async function choose(within: Locator, name: string, label: string): Promise<void> {
  const control = within.getByRole("radiogroup", { name, exact: true }).or(picker(within, name));
  if ((await control.getAttribute("role")) === "radiogroup")
    await control.getByRole("radio", { name: label, exact: true }).click();
  else await control.selectOption({ label });
}

export async function linkExit(page: Page, exit: string, stepName: string): Promise<void> {
  await pick(form(page), `${exit} goes to`, stepName);
}

export async function addTool(page: Page, label: string): Promise<void> {
  await pick(form(page), "Add a tool", label);
}

/** Fills one row of a rule's pickers. */
export async function fillRow(
  row: Locator,
  variable: string,
  comparison: string,
  value?: string,
): Promise<void> {
  await pick(row, "Variable", variable);
  await choose(row, "Comparison", comparison);
  if (value !== undefined) await textbox(row, "Value").fill(value);
}

/** In one task, because a check that finds an error may expand a section between two of the driver's calls. */
export function expandAll(page: Page): Promise<void> {
  return form(page).evaluate(async (panel) => {
    const collapsed = () => panel.querySelector<HTMLElement>("button[aria-expanded=false]");
    for (let button = collapsed(); button; button = collapsed()) {
      button.click();
      // React commits in a microtask.
      await Promise.resolve();
    }
  });
}

/** The open project as saved, for asserting what an edit stored. */
export async function storedProject(page: Page) {
  return JSON.parse(await projectFile(page));
}

export async function storedStep(page: Page, id: string) {
  const { flows } = await storedProject(page);
  return flows.flatMap((flow: Flow) => flow.steps).find((step: Step) => step.id === id);
}
