import type { Browser } from "@playwright/test";
import type { Project } from "../engine/document/project.ts";
import { measureGestures, type Costs, type View } from "./browser/gestures.ts";
import { withBrowser, withPage } from "./browser/pages.ts";
import { generateFlow, SHAPES } from "../integration/generated-flows.ts";
import { atMost, worstOf, type Row } from "./measure.ts";
import { LARGEST_REAL, realFlow } from "./real-flows.ts";
import { figure, printTable } from "./table.ts";

const FRAMES = 24;
/** Its frames take up to a second each. They cover the same distance. */
const STOCK_FRAMES = 8;

function visit(browser: Browser, project: Project, stockView?: View): ReturnType<typeof measureGestures> {
  return withPage(browser, async (page) => {
    await page.goto(stockView ? `stock/index.html#${encodeURIComponent(JSON.stringify(stockView))}` : "");
    return measureGestures(page, project, stockView ? STOCK_FRAMES : FRAMES);
  });
}

/** The production build, with checks and autosave on, beside stock React Flow with the same cards. */
export default async function measureCanvas(): Promise<Row[]> {
  const measured = new Map<string, Costs>();
  await withBrowser(async (browser) => {
    async function measure(name: string, project: Project, withStock: boolean): Promise<void> {
      const { costs, opening } = await visit(browser, project);
      measured.set(name, costs);
      if (withStock) measured.set(`${name}, stock`, (await visit(browser, project, opening)).costs);
    }
    for (const shape of SHAPES) {
      const at = (steps: number): Promise<void> =>
        measure(`${shape} ${steps}`, generateFlow(shape, steps), steps === 2000);
      for (const steps of [20, 100, 500, 2000]) measured.set(`${shape} ${steps}`, new Map());
      // No target rests on these two, so they share their time.
      await Promise.all([at(20), at(500)]);
      await at(100);
      await at(2000);
    }
    const real = await realFlow(LARGEST_REAL);
    if (real) await measure("real 485", real, true);
  });

  const actions = [...(measured.get("deep 20")?.keys() ?? [])];
  printTable(
    ["Main-thread ms", ...actions],
    [...measured].map(([name, costs]) => [name, ...[...costs.values()].map(figure)]),
  );
  const against = (action: string, times: number, other: string, words: string): Row =>
    worstOf(
      SHAPES.map((shape) =>
        atMost(times, {
          what: `${action} at 2,000 steps, against ${words} (${shape})`,
          ours: measured.get(`${shape} 2000`)?.get(action) ?? NaN,
          baseline: measured.get(`${shape} ${other}`)?.get(action) ?? NaN,
          unit: "ms",
        }),
      ),
    );
  return [
    ...actions.map((action) => against(action, 0.1, "2000, stock", "stock")),
    ...actions.slice(1).map((action) => against(action, 1.5, "100", "100 steps")),
  ];
}
