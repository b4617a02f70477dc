import type { Locator, Page } from "@playwright/test";
import type { Project } from "../../engine/document/project.ts";
import { compile } from "../../engine/machine/program.ts";
import { createRecording } from "../../engine/run/recording.ts";
import { catalog } from "../../nodes/index.ts";
import { play, SETUP } from "../long-call.ts";
import { cardsInReach, dismissNotice, fileFor, firstAgent, opener } from "./pages.ts";

/** Records the longest main-thread task from the start of `act` until `waitMs` after it. */
export type Watch = (action: string, act: () => Promise<unknown>, waitMs?: number) => Promise<void>;

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** Thread CPU time, in microseconds. */
  tdur?: number;
  args: { name?: string };
}

/** Long enough for the checks and the save that follow an edit. */
const AFTERMATH_MS = 700;

export function watching(page: Page, record: (action: string, milliseconds: number) => void): Watch {
  const browser = page.context().browser();
  return async (action, act, waitMs = AFTERMATH_MS) => {
    await browser?.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
    await act();
    await page.waitForTimeout(waitMs);
    const { traceEvents } = JSON.parse(String(await browser?.stopTracing())) as { traceEvents: TraceEvent[] };
    const mains = traceEvents.filter(({ args }) => args.name === "CrRendererMain");
    const tasks = traceEvents.filter(
      ({ name, pid, tid }) =>
        name === "RunTask" && mains.some((main) => main.pid === pid && main.tid === tid),
    );
    if (tasks.length === 0) throw new Error(`The trace of “${action}” holds no task.`);
    record(action, tasks.reduce((longest, { tdur = 0 }) => Math.max(longest, tdur), 0) / 1000);
  };
}

/** Locating an element costs the page time too, so it is done before tracing starts. */
async function clickOn(target: Locator): Promise<() => Promise<void>> {
  await target.scrollIntoViewIfNeeded();
  const { x = 0, y = 0, width = 0, height = 0 } = (await target.boundingBox()) ?? {};
  return () => target.page().mouse.click(x + width / 2, y + height / 2);
}

/** Fails unless `act` changes what `shown` says, so that an action which did nothing is never counted. */
async function changing(shown: Locator, act: () => Promise<void>): Promise<void> {
  const before = await shown.ariaSnapshot();
  await act();
  if ((await shown.ariaSnapshot()) === before) throw new Error(`Nothing changed in: ${before}`);
}

const problemCount = (page: Page): Locator =>
  page.getByRole("banner").getByRole("button", { name: /problem|error|warning/i });
const timeline = (page: Page): Locator => page.getByRole("group", { name: "Timeline" });

async function selectAgent(page: Page, project: Project): Promise<void> {
  const [{ x, y } = { x: 0, y: 0 }] = await cardsInReach(page, firstAgent(project));
  await page.mouse.click(x, y);
}

export async function open(page: Page, watch: Watch, project: Project): Promise<void> {
  await page.goto("");
  await problemCount(page).waitFor();
  await watch("Open", await opener(page, project));
  await dismissNotice(page);
}

/** Types a variable that does not exist into the agent's prompt. */
export async function breakPrompt(
  page: Page,
  watch: Watch,
  project: Project,
  action: string,
  waitMs?: number,
): Promise<void> {
  await selectAgent(page, project);
  await page.locator(".right-panel textarea").first().focus();
  await changing(problemCount(page), () =>
    watch(action, () => page.keyboard.type("{{nowhere}} ", { delay: 20 }), waitMs),
  );
}

export async function editing(page: Page, watch: Watch, project: Project): Promise<void> {
  const { keyboard } = page;
  await breakPrompt(page, watch, project, "Edit to updated problems");
  await selectAgent(page, project);
  const changingProblems = (action: string, keys: string): Promise<void> =>
    changing(problemCount(page), () => watch(action, () => keyboard.press(`ControlOrMeta+${keys}`)));
  await changingProblems("Undo", "z");
  await keyboard.press("ControlOrMeta+c");
  await changingProblems("Paste", "v");
  await changingProblems("Undo", "z");
  await selectAgent(page, project);
  await changingProblems("Duplicate an agent", "d");
  await keyboard.press("ControlOrMeta+z");

  await watch("Search", async () => {
    await keyboard.press("ControlOrMeta+k");
    await keyboard.type("the caller", { delay: 20 });
  });
  await page.getByRole("group", { name: /^Steps/ }).waitFor();
  await keyboard.press("Escape");

  await page.getByRole("tab", { name: "Variables" }).click();
  const variable = page.getByRole("tabpanel").getByRole("listitem").getByRole("button").first();
  await watch("Open a variable", await clickOn(variable), 300);
  await page.locator(".right-panel textarea").first().focus();
  await watch("Type in a variable's description", () => keyboard.type("Counts", { delay: 20 }));
}

export async function startCall(page: Page, watch: Watch): Promise<void> {
  const button = page.getByRole("banner").getByRole("button", { name: "Play a call" });
  await watch("Start a call", await clickOn(button));
  await timeline(page).waitFor();
}

export async function stepping(page: Page, watch: Watch, where = ""): Promise<void> {
  const answer = page.getByRole("region", { name: "What happens next" }).getByRole("button").first();
  const back = timeline(page).getByRole("button", { name: "Step back" });
  for (const [action, button] of [
    ["One simulator step", answer],
    ["Step back", back],
  ] as const)
    await changing(timeline(page), async () => watch(action + where, await clickOn(button), 400));
}

export async function longCall(page: Page, watch: Watch, project: Project): Promise<void> {
  const where = ", 1,000 turns";
  const inputs = play(compile({ project, catalog }), 1000).flatMap((turn) => turn.map(({ input }) => input));
  const hand = await fileFor(page, "Recording to open", createRecording(SETUP, inputs));
  await changing(timeline(page), () => watch(`Open a recording${where}`, hand, 1500));
  await stepping(page, watch, where);
  await page.keyboard.press("Alt+1");
  await page.getByRole("textbox", { name: "Project name" }).fill("Edited");
  await page.keyboard.press("Tab");
  await page.waitForTimeout(AFTERMATH_MS);
  await watch(`Replay after an edit${where}`, () => page.keyboard.press("Alt+2"), 1500);
  await timeline(page)
    .getByText(/of [\d,]{4,}/)
    .waitFor();
}
