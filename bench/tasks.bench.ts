import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, Page } from "@playwright/test";
import type { Project } from "../engine/document/project.ts";
import { saveProject } from "../engine/document/save.ts";
import {
  breakPrompt,
  editing,
  longCall,
  open,
  startCall,
  stepping,
  watching,
  type Watch,
} from "./browser/longest-tasks.ts";
import { flowShown, withBrowser, withPage } from "./browser/pages.ts";
import { BUILT } from "./built.ts";
import { generateFlow, SHAPES } from "../integration/generated-flows.ts";
import { allowingLongCalls } from "./long-call.ts";
import { ratioOf, worstOf, type Row } from "./measure.ts";
import { LARGEST_REAL, realFlow } from "./real-flows.ts";

const STEPS = 2000;
/** What browsers report as a long task. It is a yardstick here, not a target. */
const LONG_TASK_MS = 50;

type Watcher = (page: Page, flow: string) => Watch;

/** As `callboard open FILE` does, with a runtime chosen so that its limits are checked too. */
async function onDiskWithTarget(browser: Browser, watcher: Watcher): Promise<void> {
  const plain = generateFlow("deep", STEPS);
  const project: Project = { ...plain, settings: { ...plain.settings, target: "retell" } };
  const path = join(BUILT, "served.callboard.json");
  writeFileSync(path, saveProject(project));
  await withPage(
    browser,
    async (page) => {
      await page.goto("");
      await flowShown(page, project);
      await page.waitForTimeout(2000);
      await breakPrompt(
        page,
        watcher(page, "deep"),
        project,
        "Edit a file on disk, with a runtime chosen",
        2500,
      );
      if (!readFileSync(path, "utf8").includes("nowhere"))
        throw new Error("The edit did not reach the file.");
    },
    { path, native: true },
  );
}

/** The longest main-thread task of each action's first run on a page, for the flow where it is longest. */
export default async function measureTasks(): Promise<Row[]> {
  const rows = new Map<string, Row[]>();
  const watcher: Watcher = (page, flow) =>
    watching(page, (action, ours) => {
      const row = ratioOf({ what: `${action} (${flow})`, ours, baseline: LONG_TASK_MS, unit: "ms" });
      rows.set(action, [...(rows.get(action) ?? []), row]);
    });
  const flows = new Map<string, Project>(
    SHAPES.map((shape) => [shape, allowingLongCalls(generateFlow(shape, STEPS))]),
  );
  const real = await realFlow(LARGEST_REAL);
  if (real) flows.set("real 485", real);

  await withBrowser(async (browser) => {
    for (const [name, project] of flows)
      await withPage(browser, async (page) => {
        const watch = watcher(page, name);
        await open(page, watch, project);
        await editing(page, watch, project);
        await startCall(page, watch);
        await stepping(page, watch);
        if (name === "deep") await longCall(page, watch, project);
      });
    await onDiskWithTarget(browser, watcher);
  });
  return [...rows.values()].map(worstOf);
}
