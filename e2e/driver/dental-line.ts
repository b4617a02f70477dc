import { expect, type Locator, type Page } from "@playwright/test";
import type { Project } from "../../engine/document/project.ts";
import { paletteEntry } from "./canvas.ts";
import { form, part, picker, textbox } from "./forms.ts";
import { downloadedBy, problems } from "./shell.ts";
import { asking, transcript } from "./simulator.ts";

/** An input method: the pointer, or the keyboard alone. */
export interface Hands {
  press(control: Locator): Promise<void>;
  fill(field: Locator, text: string): Promise<void>;
  /** Takes an entry from a picker, after typing `text` in it. */
  pick(field: Locator, text: string, option: string | RegExp): Promise<void>;
}

export const POINTER: Hands = {
  press: (control) => control.click(),
  async fill(field, text) {
    await field.fill(text);
  },
  async pick(field, text, option) {
    await field.click();
    await field.fill(text);
    await field.page().getByRole("option", { name: option }).first().click();
  },
};

const topBar = (page: Page, name: string | RegExp): Locator =>
  page.getByRole("banner").getByRole("button", { name });

async function add(page: Page, hands: Hands, label: string, heading = label): Promise<void> {
  await hands.press(paletteEntry(page, label));
  await expect(form(page).getByRole("heading", { name: heading, exact: true, level: 2 })).toBeAttached();
}

export async function greet(page: Page, hands: Hands): Promise<void> {
  await add(page, hands, "Agent");
  await hands.fill(textbox(form(page), "Greeting"), "Thanks for calling Maple Street Dental.");
  await hands.press(form(page).getByRole("switch", { name: "Go straight on" }));
}

export async function takeAccountNumber(page: Page, hands: Hands): Promise<void> {
  await add(page, hands, "Keypad");
  await hands.fill(textbox(form(page), "Words"), "Please type your six-digit account number.");
  await hands.fill(textbox(form(page), "Number of digits"), "6");
  await hands.pick(picker(form(page), "Keep the digits in"), "account", /account/);
  await expect(textbox(form(page), "Tries")).toHaveValue("3");
}

export async function transferWhileOpen(page: Page, hands: Hands): Promise<void> {
  await add(page, hands, "Opening hours");
  await add(page, hands, "Agentic warm transfer", "Transfer");
  await hands.pick(picker(form(page), "Destination"), "Billing", /Billing/);
  await hands.fill(textbox(form(page), "Phone number"), "415 555 0199");
}

export async function takeMessage(page: Page, hands: Hands): Promise<void> {
  await hands.pick(picker(part(page, "Exits"), "Any failure goes to"), "Conv", "New step: Conversation");
  await hands.fill(textbox(form(page), "Instruction"), "Say that nobody is free, and take a message.");
  await add(page, hands, "End");
}

export const showProblems = (page: Page, hands: Hands): Promise<void> =>
  hands.press(topBar(page, /\d problem/));

export async function linkLooseExits(page: Page, hands: Hands): Promise<void> {
  for (const exit of ["Incomplete", "Closed"]) {
    await hands.press(problems(page).getByRole("button", { name: `The exit "${exit}"` }));
    await hands.pick(picker(form(page), `${exit} goes to`), "Conv", /^Conversation/);
  }
  await expect(topBar(page, "No problems")).toBeVisible();
}

export async function playToBriefing(page: Page, hands: Hands): Promise<void> {
  await hands.press(topBar(page, "Play a call"));
  await hands.press(asking(page).getByRole("button", { name: "Press 123456" }));
  await hands.press(asking(page).getByRole("button", { name: "Answers" }));
  await expect(transcript(page).getByRole("group", { name: "Briefing Billing" })).toBeVisible();
}

export async function acceptCall(page: Page, hands: Hands): Promise<void> {
  await hands.press(asking(page).getByRole("button", { name: "They agree to take the call" }));
  await expect(transcript(page)).toContainText("Connected to Billing");
}

async function saveAsTest(page: Page, hands: Hands): Promise<void> {
  await hands.press(page.getByRole("button", { name: "Save as test" }).first());
  await expect(page.getByText("Saved the test call").first()).toBeVisible();
}

async function exportProject(page: Page, hands: Hands): Promise<string> {
  await hands.press(topBar(page, "Export"));
  const download = page.getByRole("dialog", { name: "Export" }).getByRole("button", { name: "Download" });
  await expect(download).toBeEnabled();
  return downloadedBy(page, () => hands.press(download));
}

/** The whole journey from a blank project. It checks the exported file too. */
export async function buildPlayAndExport(page: Page, hands: Hands): Promise<void> {
  const stages = [greet, takeAccountNumber, transferWhileOpen, takeMessage, showProblems, linkLooseExits];
  for (const stage of [...stages, playToBriefing, acceptCall, saveAsTest]) await stage(page, hands);
  const { flows, destinations, tests }: Project = JSON.parse(await exportProject(page, hands));

  const { steps } = flows[0]!;
  const leadsTo = (kind: string) =>
    Object.values(steps.find((step) => step.kind === kind)!.links)
      .map((id) => steps.find((step) => step.id === id)!.kind)
      .join(" ");
  expect(leadsTo("start")).toBe("agent");
  expect(leadsTo("agent")).toBe("keypad");
  expect(leadsTo("keypad").split(" ")).toEqual(expect.arrayContaining(["opening-hours", "conversation"]));
  expect(leadsTo("opening-hours").split(" ")).toEqual(expect.arrayContaining(["transfer", "conversation"]));
  expect(leadsTo("transfer").split(" ")).toEqual(expect.arrayContaining(["agent", "conversation"]));
  expect(leadsTo("conversation")).toBe("end");
  expect(steps.map(({ kind }) => kind)).toEqual(expect.arrayContaining(["bridge", "cancel"]));
  expect(steps.flatMap((step) => step.conditions ?? []).filter(({ type }) => type === "rule")).toEqual([]);
  expect(JSON.stringify(destinations)).toContain("+14155550199");
  expect(tests).toHaveLength(1);
}
