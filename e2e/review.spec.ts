import { expect, test, type Page } from "@playwright/test";
import { seriousViolations } from "./driver/accessibility.ts";
import { card, selectStep } from "./driver/canvas.ts";
import { downloadedBy, openProject, projectFile, visit } from "./driver/shell.ts";
import { playCall, respond, transcript } from "./driver/simulator.ts";
import { retrySteps } from "./fixtures/retry-steps.ts";

const say = (text: string) => ({ line: { mode: "fixed", text } });
const words = (id: string, text: string) => ({ id, type: "words", text });

function pinLine(limit = 3) {
  const steps = [
    { id: "start", kind: "start", name: "Start", links: { next: "ask" } },
    {
      id: "ask",
      kind: "agent",
      name: "Ask",
      config: { greeting: { mode: "fixed", text: "What is your password?" } },
      conditions: [words("right", "Right password"), words("wrong", "Wrong password")],
      links: { right: "welcome", wrong: "count" },
    },
    ...retrySteps(
      "Count",
      { many: `tries >= ${limit}`, more: "tries > 9" },
      { many: "locked", more: "locked", otherwise: "ask" },
    ),
    { id: "locked", kind: "end", name: "Locked out", config: say("Too many tries.") },
    { id: "welcome", kind: "end", name: "Welcome", config: say("Welcome, {{name}}.") },
  ];
  const variables = [{ name: "tries", type: "number", initial: 0 }, { name: "name" }];
  return { name: `Limit ${limit}`, variables, flows: [{ id: "main", name: "Main", steps }] };
}

const panel = (page: Page) => page.getByRole("complementary", { name: "Review" });
const rows = (page: Page, name: string) =>
  panel(page).getByRole("list", { name, exact: true }).getByRole("listitem");

async function review(page: Page, tab: string): Promise<void> {
  await page.getByRole("banner").getByRole("radio", { name: "Review" }).click();
  await panel(page).getByRole("tab", { name: tab }).click();
}

async function expectAccessible(page: Page): Promise<void> {
  expect(await seriousViolations(page, ".right-panel", "[role=dialog]")).toEqual([]);
}

test.beforeEach(async ({ page }) => {
  await visit(page);
  await openProject(page, pinLine());
});

test("a call is saved in one click, and a failure opens the simulator where it differs", async ({ page }) => {
  await playCall(page);
  for (let tries = 0; tries < 3; tries++) await respond(page, "Wrong password");
  await page.getByRole("button", { name: "Save as test" }).click();
  await review(page, "Test calls");
  await expect(panel(page).getByRole("status")).toHaveText("1 passed, 0 failed");
  await expect(panel(page)).toContainText("does not prove that a real model");

  await rows(page, "Test calls").getByRole("button", { expanded: false }).first().click();
  await page.getByLabel("Expected value of tries").fill("4");
  await expect(panel(page)).toContainText("tries should be 4, but it is 3.");
  await expectAccessible(page);
  await page.getByLabel("Expected value of tries").fill("3");
  await page.getByLabel("Add words").focus();
  await page.getByLabel("Add words").selectOption("Too many tries.");
  await expect(panel(page).getByRole("status")).toHaveText("1 passed, 0 failed");

  const { tests } = JSON.parse(await projectFile(page));
  await openProject(page, { ...pinLine(2), tests });
  await review(page, "Test calls");
  await expect(panel(page)).toContainText(
    "After “Enough?” the call went to “Locked out”, but it should go to “Ask”.",
  );
  await page.getByRole("button", { name: "Open where it differs" }).click();
  await expect(transcript(page)).toContainText("Locked out");

  await review(page, "Test calls");
  await rows(page, "Test calls").getByRole("button", { expanded: false }).first().click();
  await page.getByRole("button", { name: "Accept how it goes now" }).click();
  await expect(panel(page).getByRole("status")).toHaveText("1 passed, 0 failed");
});

test("exploring paints coverage, plays a finding and saves its calls", async ({ page }) => {
  await review(page, "Explore");
  await panel(page).getByRole("button", { name: "Try every exit" }).click();
  await expect(panel(page).getByRole("status")).toHaveText("8 of 8 possible exits covered");
  await expect(card(page, "Count")).toHaveAttribute("data-tone", "covered");
  await expect(rows(page, "Exits that are impossible").last()).toContainText("tries can only be 1 or 2 or 3");
  await expectAccessible(page);

  await rows(page, "Findings")
    .filter({ hasText: "Welcome uses name" })
    .getByRole("button", { name: /^Play/ })
    .click();
  await expect(transcript(page)).toContainText("Welcome, .");
  await review(page, "Explore");
  await panel(page)
    .getByRole("button", { name: /^Save as \d test calls/ })
    .click();
  await expect(panel(page).getByRole("status")).toHaveText(/^\d passed, 0 failed/);
});

test("exploring can be cancelled", async ({ page }) => {
  await review(page, "Explore");
  await page.route(/worker/, () => {});
  await panel(page).getByRole("button", { name: "Try every exit" }).click();
  await expect(panel(page).getByRole("progressbar")).toBeVisible();
  await panel(page).getByRole("button", { name: "Cancel" }).click();
  await expect(panel(page).getByRole("button", { name: "Try every exit" })).toBeVisible();
});

test("comparing with a file shows the change and a call side by side", async ({ page }) => {
  await review(page, "Compare");
  const buffer = Buffer.from(
    JSON.stringify({ format: "callboard", version: 1, ...pinLine(2), name: "Limit 3" }),
  );
  await page
    .getByLabel("File to compare with")
    .setInputFiles({ name: "old.json", mimeType: "application/json", buffer });
  await expect(rows(page, "Changes")).toHaveText([
    "Enough?: the rule changed from “tries >= 2” to “tries >= 3”.",
  ]);
  await expect(card(page, "Enough?")).toHaveAttribute("data-tone", "changed");
  await rows(page, "Calls that go differently").getByRole("button").click();
  await expect(page.getByRole("dialog").getByRole("list", { name: "Before" })).toContainText(
    "Too many tries.",
  );
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await panel(page).getByRole("button", { name: "Choose another" }).click();
  await rows(page, "Earlier versions").last().getByRole("button").click();
  await expect(panel(page)).toContainText("No changes.");
});

test("a removed step is outlined where it stood", async ({ page }) => {
  const old = pinLine();
  old.flows[0]?.steps.push({ id: "survey", kind: "end", name: "Survey", config: say("Rate us.") });
  const layout = { positions: { survey: { x: 0, y: -120 } } };
  const buffer = Buffer.from(JSON.stringify({ format: "callboard", version: 1, ...old, layout }));
  await review(page, "Compare");
  await page
    .getByLabel("File to compare with")
    .setInputFiles({ name: "old.json", mimeType: "application/json", buffer });
  await expect(page.locator(".removed-step")).toHaveText("RemovedSurvey");
  await panel(page).getByRole("button", { name: "Choose another" }).click();
  await expect(page.locator(".removed-step")).toHaveCount(0);
});

test("a comment shows on its card and in the report, as text", async ({ page }) => {
  await review(page, "Comments");
  await selectStep(card(page, "Ask"));
  await page.getByRole("textbox", { name: "Comment" }).fill("Say <b>please</b>");
  await page.getByRole("button", { name: "Add comment" }).click();
  await expect(card(page, "Ask")).toContainText("1 comment");
  await expectAccessible(page);
  const report = await downloadedBy(page, () =>
    page.getByRole("button", { name: "Download the report" }).click(),
  );
  await page.getByRole("button", { name: "Resolve" }).click();
  await expect(card(page, "Ask")).not.toContainText("comment");

  await page.goto("about:blank");
  await page.setContent(report);
  await expect(page.getByText("Say <b>please</b>")).toBeVisible();
  await expect(page.getByRole("img", { name: "Diagram of Main" })).toBeVisible();
  const askCard = page.locator("[data-step=ask] > rect").first();
  await expect(askCard).toHaveCSS("fill", "rgb(255, 255, 255)");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(askCard).toHaveCSS("fill", "rgb(31, 35, 44)");
});
