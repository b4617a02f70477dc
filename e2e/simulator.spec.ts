import { existsSync, readFileSync } from "node:fs";
import { expect, test, type Page } from "@playwright/test";
import { seriousViolations } from "./driver/accessibility.ts";
import { card, selectStep } from "./driver/canvas.ts";
import { chooseFile, openProject, visit } from "./driver/shell.ts";
import {
  asking,
  callAt,
  callPanel,
  entry,
  extractedData,
  giveValues,
  openRecording,
  playCall,
  pressKeys,
  recordingFile,
  respond,
  say,
  setUpCall,
  showView,
  stepBack,
  timeline,
  transcript,
} from "./driver/simulator.ts";
import { helpDesk } from "./fixtures/help-desk.ts";

async function expectAccessible(page: Page): Promise<void> {
  expect(await seriousViolations(page, ".right-panel", "[role=dialog]")).toEqual([]);
}

test.describe("the example", () => {
  test.beforeEach(async ({ page }) => {
    await visit(page);
    await playCall(page);
  });

  async function reachBriefing(page: Page): Promise<void> {
    await respond(page, "Has said what they need");
    await respond(page, "Press ");
    await respond(page, "Answers");
  }

  test("what the caller says on hold stays out of the briefing", async ({ page }) => {
    await reachBriefing(page);
    await page.getByRole("button", { name: "Speak as the caller on hold" }).click();
    await page.getByRole("dialog").getByRole("textbox").fill("Is anyone there?");
    await page.keyboard.press("Enter");
    const lane = (name) => transcript(page).getByRole("group", { name });
    await expect(lane("Caller on hold")).toContainText("Is anyone there?");
    await expect(lane(/^Briefing/)).not.toContainText("Is anyone there?");
  });

  test("the State tab draws the present step's statechart, with its live state lit", async ({ page }) => {
    const charts = callPanel(page).getByRole("figure");
    await showView(page, "State");
    await expect(charts.locator("g[data-live]")).toHaveText(["listening"]);
    await expect(charts.getByRole("listitem").last()).toContainText(
      "Has said what they need → Patient number",
    );
    await respond(page, "Has said what they need");
    await respond(page, "Press ");
    await expect(charts.locator("g[data-live]")).toHaveText(["ringing"]);
    await respond(page, "Answers");
    await expect(charts.locator("figcaption")).toHaveText(["Transfer agent", "To the front desk"]);
    await expect(charts.locator("g[data-live]")).toHaveText(["listening", "briefing"]);
    await expectAccessible(page);
  });

  test("plays to Cancel, steps back, plays to Bridge, and keeps both branches", async ({ page }) => {
    await reachBriefing(page);
    await respond(page, "They cannot take the call");
    await expect(entry(page, "The transfer was cancelled")).toBeVisible();
    await expect(card(page, "Take a message")).toHaveAttribute("data-tone", "current");

    await stepBack(page);
    await expect(entry(page, "The transfer was cancelled")).toHaveCount(0);
    await respond(page, "They agree to take the call");
    await expect(entry(page, "Took They agree")).toContainText("You chose");
    await expect(entry(page, "The caller was put through")).toBeVisible();
    await expect(entry(page, "The call was transferred")).toContainText("Connected to Front desk");
    await expect(extractedData(page)).toContainText("patient_number");

    await timeline(page).getByRole("button", { name: "Branch 2 of 2" }).click();
    await page.getByRole("menuitemradio", { name: "1. At Take a message" }).click();
    await say(page, "Please call me back");
    await giveValues(page, { message: "Call back" });
    await respond(page, "The message is taken");
    await expect(extractedData(page)).toContainText("Call back");
  });

  test("shows the caller on hold beside the briefing, whose time can run out", async ({ page }) => {
    await reachBriefing(page);
    const briefing = transcript(page).getByRole("group", { name: "Briefing Front desk" });
    await expect(transcript(page).getByRole("group", { name: "Caller on hold" })).toBeVisible();
    await expect(briefing.getByRole("timer")).toHaveText("57 s left");
    await expect(card(page, "To the front desk")).toHaveAttribute("data-tone", "held");
    await expectAccessible(page);

    await briefing.getByRole("button", { name: "Edit: Placeholder" }).click();
    await page.keyboard.type("Ana is waiting.\n");
    await expect(entry(page, "Ana is waiting.")).toContainText("Your words");
    await expect(await showView(page, "State")).toContainText(
      "To the front deskbriefingMain flowTransfer agent",
    );
    await showView(page, "Transcript");

    for (const [move, reason] of [
      ["Briefing times out", "The briefing ran out of time"],
      ["Front desk hangs up", "The destination hung up"],
      ["Caller hangs up", "The caller hung up"],
    ] as const) {
      await respond(page, move);
      await expect(entry(page, reason)).toBeVisible();
      await stepBack(page);
    }
  });

  test("takes keys from the dial pad and the keyboard, and times out on the virtual clock", async ({
    page,
  }) => {
    await respond(page, "Has said what they need");
    await pressKeys(page, "007");
    await expect(page.getByLabel("Keys so far")).toHaveText("007");
    await expectAccessible(page);
    await respond(page, "Stay silent for 3 s");
    await expect(page.getByLabel("Keys so far")).toHaveText("");

    await respond(page, "Interrupt the last line");
    await asking(page).getByRole("button", { name: "Press keys" }).click();
    await pressKeys(page, "00");
    await page.getByRole("button", { name: "Press these keys" }).click();
    await expect(entry(page, "Cut short")).toBeVisible();
    await page.getByRole("group", { name: "Dial pad" }).getByRole("button").first().focus();
    await page.keyboard.type("7123");
    await expect(await showView(page, "Variables")).toContainText("patient_number“007123”");
  });

  test("Quick preview answers by itself, and each answer can be overridden", async ({ page }) => {
    await setUpCall(page, async (form) => {
      await form.getByRole("switch", { name: "Quick preview" }).click();
      await expectAccessible(page);
    });
    await respond(page, "Has said what they need");
    await entry(page, "How does Front desk respond? Answers")
      .getByRole("button", { name: "Change: Quick preview" })
      .click();
    await respond(page, "Busy");
    await expect(entry(page, "respond? Busy")).toContainText("You chose");

    await entry(page, "Keypad").first().getByRole("button", { name: "Change: Quick preview" }).click();
    await pressKeys(page, "987654");
    await expect(entry(page, "patient_number is now “987654”")).toBeAttached();
  });

  test("a recording opens to the same call, and another file is refused", async ({ page }) => {
    await reachBriefing(page);
    const before = await transcript(page).textContent();
    const recording = await recordingFile(page);
    await playCall(page);
    await openRecording(page, "{}");
    await expect(page.getByText("This is not a recording of a call")).toBeVisible();
    await openRecording(page, recording);
    await expect(transcript(page)).toHaveText(before!);
  });

  test("keeps the answers that still fit when the flow is edited under it", async ({ page }) => {
    await reachBriefing(page);
    await page.keyboard.press("Alt+1");
    await selectStep(card(page, "Transfer agent"));
    await page.keyboard.press("Delete");
    await page.keyboard.press("Alt+2");
    await expect(callPanel(page).getByRole("status")).toContainText("Kept 2 of your 3 answers");
    await expect(entry(page, "it has no transfer agent")).toBeVisible();
  });

  test("begins at any time in the project's zone", async ({ page }) => {
    await callAt(page, "2026-03-03T18:00");
    await respond(page, "Has said what they need");
    await respond(page, "Press ");
    await expect(entry(page, "6:00 PM (America/New_York)")).toBeVisible();
    await expect(entry(page, "Took Closed")).toBeVisible();
  });

  test("starts at the selected step", async ({ page }) => {
    await selectStep(card(page, "Patient number"));
    await page.keyboard.press("ControlOrMeta+Shift+Enter");
    await expect(page.getByRole("button", { name: /^Call set-up: From Patient number/ })).toBeVisible();
    await expect(page.getByRole("group", { name: "Dial pad" })).toBeVisible();
  });
});

test.describe("agents with tools", () => {
  test.beforeEach(async ({ page }) => {
    await visit(page);
    await openProject(page, helpDesk);
    await playCall(page);
  });

  test("a chat has no phone parts, says why a tool is withheld, and hands off", async ({ page }) => {
    await setUpCall(page, async (form) => {
      await form.getByRole("radio", { name: "Chat" }).click();
      await form.getByLabel("plan").fill("gold");
    });
    await expect(asking(page).getByRole("button", { name: /Press keys|hangs up/ })).toHaveCount(0);
    const sight = await showView(page, "What the model sees");
    await expect(sight).toContainText("Help on the gold plan.");
    await expect(sight.getByRole("region", { name: "Tools withheld" })).toContainText("Phone only");
    await showView(page, "Transcript");

    await respond(page, "Billing");
    await expect(entry(page, "I have a question about my bill.")).toContainText("Visitor");
    await expect(entry(page, "Transferred to Accounts")).toBeVisible();
    await expectAccessible(page);
    await respond(page, "Visitor leaves");
    await expect(asking(page)).toContainText("The chat is over");
  });

  test("a tool takes right and wrong arguments, edited sample data, and a time-out", async ({ page }) => {
    await say(page, "When do you open?");
    await respond(page, "Web search");
    await asking(page).getByLabel("query").fill("");
    await respond(page, "Send it anyway");
    await expect(entry(page, "it needs query")).toBeVisible();

    await respond(page, "Web search");
    await respond(page, "Use the tool");
    await respond(page, "Edit the sample data");
    const sample = asking(page).getByLabel("Sample data");
    const edited = (await sample.inputValue()).replace(/"title": "/, '"title": "Open at nine. ');
    await sample.fill("{");
    await expect(asking(page).getByRole("button", { name: "Answer with this" })).toBeDisabled();
    await sample.fill(edited);
    await respond(page, "Answer with this");
    await expect(entry(page, "Web search answered").last()).toContainText("Open at nine.");
    await stepBack(page);
    await respond(page, "Let it time out");
    await expect(entry(page, "No answer in time")).toBeVisible();
  });

  test("marks what was not recorded", async ({ page }) => {
    await respond(page, "Pause recording");
    await respond(page, "It works");
    await respond(page, "Reply and stay");
    await expect(transcript(page).getByText("Not recorded").filter({ visible: true })).toHaveCount(1);
  });
});

const REAL_FLOWS = "../shared/real-flows/retell";

/** Answers as a reviewer who wants to see each way out once, until the call is over. */
async function stepToTheEnd(page: Page): Promise<void> {
  const tried = new Map<string, number>();
  for (let turn = 0; turn < 40; turn++) {
    const waiting = await asking(page).getAttribute("data-waiting");
    if (waiting === "over") return;
    const exits = asking(page).getByRole("group", { name: "Exits" }).getByRole("button");
    const labels = await exits.allTextContents();
    const visits = tried.get(labels.join()) ?? 0;
    tried.set(labels.join(), visits + 1);
    const endCall = asking(page).getByRole("button", { name: "End call" });
    if (labels.length === 1 && (await endCall.isVisible())) await endCall.click();
    else if (labels.length > 0) await exits.nth(visits % labels.length).click();
    else await asking(page).getByRole("button").first().click();
    await expect(timeline(page)).toContainText(`Turn ${turn + 1} of`);
  }
}

for (const file of [
  "flow-08-10-steps.json",
  "flow-17-24-steps.json",
  "flow-24-485-steps.json",
  "multi-prompt-01.json",
]) {
  test(`the Retell file ${file} is stepped from its greeting to the agent's hang-up`, async ({ page }) => {
    test.skip(!existsSync(REAL_FLOWS), `${REAL_FLOWS} is absent`);
    await visit(page);
    await chooseFile(page, file, readFileSync(`${REAL_FLOWS}/${file}`));
    const notes = page.getByRole("dialog", { name: /^Imported/ });
    await expect(notes.or(page.getByText(`Opened ${file}`))).toBeVisible();
    await page.keyboard.press("Escape");
    await playCall(page);
    await stepToTheEnd(page);
    await expect(entry(page, "The agent hung up")).toBeVisible();
  });
}
