import { writeFileSync } from "node:fs";
import { expect, test, type Page } from "@playwright/test";
import { callClock } from "../engine/call/describe.ts";
import { END_REASONS } from "../engine/call/trace.ts";
import { canvas, card, dragOutStep, fitFlow, linkByName, linkSteps, pointOf } from "./driver/canvas.ts";
import { callboard } from "./driver/command.ts";
import { choose, fillRow, form, openStep, part, pick, textbox } from "./driver/forms.ts";
import { newBlankProject, projectFile, visit } from "./driver/shell.ts";
import {
  asking,
  entry,
  extractedData,
  playCall,
  recordingFile,
  respond,
  stepBack,
  transcript,
} from "./driver/simulator.ts";

async function drawFlow(page: Page): Promise<void> {
  const drop = async (label: string, across: number, down: number) =>
    dragOutStep(page, label, await pointOf(canvas(page), across, down));

  const agent = await drop("Agent", 0.2, 0.12);
  await textbox(form(page), "Prompt").fill("You answer the phone for a billing office.");
  await linkSteps(card(page, "Start"), "Next", agent);

  const update = await drop("Update state", 0.7, 0.12);
  await pick(part(page, "Update 1"), "Variable", "tries");
  await choose(part(page, "Update 1"), "How", "Add");
  await page.getByRole("button", { name: "Add update" }).click();
  await pick(part(page, "Update 2"), "Variable", "upset");
  await choose(part(page, "Update 2"), "How", "Ask the model");
  await textbox(part(page, "Update 2"), "Question").fill("Is the caller upset?");
  await choose(part(page, "Update 2"), "The answer is", "Yes or no");
  await linkSteps(agent, "After any reply", update);

  const branch = await drop("Branch", 0.2, 0.62);
  await linkSteps(update, "Done", branch);
  await drop("Agentic warm transfer", 0.7, 0.62);
  await pick(form(page), "Destination", "Billing");
  await textbox(form(page), "Phone number").fill("415 555 0199");

  await openStep(page, "Branch");
  await page.getByRole("button", { name: "Add rule" }).click();
  await fillRow(part(page, "Condition 1").getByRole("group", { name: "Row 1" }), "tries", "is at least", "2");
  await pick(part(page, "Condition 1"), "Goes to", "Transfer");
  await linkByName(branch, "Otherwise", "Agent");
  await fitFlow(page);
}

test("a flow drawn from nothing plays to Cancel and to Bridge, and the command line replays it alike", async ({
  page,
}) => {
  await visit(page);
  await newBlankProject(page);
  await drawFlow(page);

  await playCall(page);
  for (const upset of ["No", "Yes"]) {
    await respond(page, "Any reply");
    await expect(asking(page)).toContainText("Is the caller upset?");
    await respond(page, upset);
  }
  await expect(entry(page, "because tries (2) >= 2")).toBeVisible();
  await respond(page, "Answers");
  const exits = asking(page).getByRole("group", { name: "Exits" }).getByRole("button");
  await exits.nth(1).click();
  await expect(entry(page, "The transfer was cancelled")).toBeVisible();
  await stepBack(page);
  await exits.nth(0).click();
  await expect(entry(page, "The caller was put through")).toBeVisible();
  await expect(extractedData(page)).toContainText("upsettrue");

  const [project, recording] = [
    test.info().outputPath("line.callboard.json"),
    test.info().outputPath("call.json"),
  ];
  writeFileSync(project, await projectFile(page));
  writeFileSync(recording, await recordingFile(page));
  const { trace } = JSON.parse(callboard(["run", project, "--inputs", recording, "--json"]).stdout);

  const wordsOf = {
    step: ({ name }) => [name],
    said: ({ name, text, at }) => [name, callClock(at), text],
    variable: ({ name, value }) => [`${name} is now`, String(value)],
    outside: ({ question, label }) => [question, label],
    ended: ({ reason }) => [END_REASONS[reason]],
  };
  const replayed = trace.filter(({ type }) => type in wordsOf);
  const shown = await transcript(page)
    .locator(
      Object.keys(wordsOf)
        .map((type) => `[data-type=${type}]`)
        .join(),
    )
    .allTextContents();
  expect(shown).toHaveLength(replayed.length);
  for (const [index, each] of replayed.entries())
    for (const words of wordsOf[each.type](each)) expect(shown[index]).toContain(words);
  expect(trace.filter(({ type }) => type === "ended").map(({ reason }) => reason)).toEqual([
    "transfer_bridged",
    "call_transfer",
  ]);
});
