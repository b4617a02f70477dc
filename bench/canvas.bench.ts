import type { Browser } from "@playwright/test";
import type { Project } from "../engine/document/project.ts";
import { measureGestures, type Costs, type View } from "./browser/gestures.ts";
import { withBrowser, withPage } from "./browser/pages.ts";
import { generateFlow, SHAPES } from "../integration/generated-flows.ts";
import { atMost, worstOf, type Row } from "./measure.ts";
import { LARGEST_REAL, realFlow } from "./real-flows.ts";
import { figure, printTable } from "./table.ts";

const STEPS = 2000;
const FRAME_BUDGET_MS = 16;

function visit(browser: Browser, project: Project, stockView?: View): ReturnType<typeof measureGestures> {
  return withPage(browser, async (page) => {
    await page.goto(stockView ? `stock/index.html#${encodeURIComponent(JSON.stringify(stockView))}` : "");
    return measureGestures(page, project, stockView ? "stock" : "editor");
  });
}

/** The production build, with checks and autosave on, against stock React Flow with the same cards. */
export default async function measureCanvas(): Promise<Row[]> {
  const flows = new Map<string, Project>(SHAPES.map((shape) => [shape, generateFlow(shape, STEPS)]));
  const real = await realFlow(LARGEST_REAL);
  if (real) flows.set("real 485", real);
  const measured = new Map<string, Costs>();
  await withBrowser(async (browser) => {
    for (const [name, project] of flows) {
      const { costs, opening } = await visit(browser, project);
      measured.set(name, costs);
      if (project !== real) measured.set(`${name}, stock`, (await visit(browser, project, opening)).costs);
    }
  });

  const actionsOf = (name: string): string[] => [...(measured.get(name)?.keys() ?? [])];
  const cost = (name: string, action: string): number => measured.get(name)?.get(action) ?? NaN;
  const actions = actionsOf("deep");
  printTable(
    ["Main-thread ms", ...actions],
    [...measured].map(([name, costs]) => [
      name,
      ...actions.map((action) => (costs.has(action) ? figure(cost(name, action)) : "")),
    ]),
  );
  const worst = (action: string, times: number, against: string, baseline: (shape: string) => number): Row =>
    worstOf(
      SHAPES.map((shape) =>
        atMost(times, {
          what: `${action} at 2,000 steps, against ${against} (${shape})`,
          ours: cost(shape, action),
          baseline: baseline(shape),
          unit: "ms",
        }),
      ),
    );
  return [
    ...actions
      .filter((action) => action !== "Open" && action !== "Select")
      .map((action) => worst(action, 1, "the frame budget", () => FRAME_BUDGET_MS)),
    ...actionsOf("deep, stock").map((action) =>
      worst(action, 0.1, "stock", (shape) => cost(`${shape}, stock`, action)),
    ),
  ];
}
