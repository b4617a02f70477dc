import type { Locator, Page } from "@playwright/test";
import type { Position, Project } from "../../engine/document/project.ts";
import { cardsInReach, dismissNotice, firstAgent, nextFrame, opener } from "./pages.ts";

/** Main-thread milliseconds: the total for opening, and the mean per frame, click or keystroke for the rest. */
export type Costs = Map<string, number>;
export type View = Position & { zoom: number };

/** Frames per gesture. A stock frame takes up to a second, so fewer of them cover the same distance. */
const FRAMES = { editor: 24, stock: 8 };
/** Long enough for the checks and the save that follow an edit. */
const AFTERMATH_MS = 600;
/** Gestures are measured at these zooms, whichever one the flow opened at. */
const ZOOM = { near: 0.8, far: 0.05 };

function viewOf(page: Page): Promise<View> {
  return page.locator(".react-flow__viewport").evaluate((viewport) => {
    const { a, e, f } = new DOMMatrix(viewport.style.transform);
    return { x: e, y: f, zoom: a };
  });
}

/** Zooms with the wheel, around the pointer's current position. */
async function zoomTo(page: Page, zoom: number): Promise<void> {
  await page.mouse.wheel(0, 500 * Math.log2((await viewOf(page)).zoom / zoom));
  await page.waitForTimeout(AFTERMATH_MS / 2);
}

/** The first point at or above `from` where the canvas is empty. */
function emptySpot(page: Page, from: Position): Promise<Position> {
  return page.evaluate(({ x, y }) => {
    const isEmpty = (top: number): boolean =>
      document.elementFromPoint(x, top)?.matches(".react-flow__pane") ?? true;
    let top = y;
    while (!isEmpty(top)) top -= 8;
    return { x, y: top - 16 };
  }, from);
}

type Measure = (
  action: string,
  times: number,
  act: (index: number) => Promise<unknown>,
  finish?: () => Promise<unknown>,
) => Promise<void>;

/** Selecting and typing. `click` selects the first agent for an odd index, and the card at `other` for an even one. */
async function measureForms(
  page: Page,
  project: Project,
  measure: Measure,
  click: (index: number) => Promise<void>,
  other: Position,
): Promise<void> {
  const aftermath = (): Promise<void> => page.waitForTimeout(AFTERMATH_MS);
  const type = async (action: string, into: Locator): Promise<void> => {
    await into.focus();
    await measure(action, FRAMES.editor, () => page.keyboard.press("a"), aftermath);
    if (!(await into.inputValue()).includes("a".repeat(FRAMES.editor)))
      throw new Error("Keystrokes were lost.");
  };
  const field = page.locator(".right-panel textarea").first();
  const name = page.locator(".right-panel").getByLabel("Step name");
  await field.waitFor();
  await measure("Select", FRAMES.editor / 2, click);
  await type("Type", field);
  await type("Type a name", name);

  const talks = project.flows[0]?.steps.find(({ kind }) => kind === "conversation");
  const [later = other] = await cardsInReach(page, talks?.id ?? "");
  await page.mouse.click(later.x, later.y);
  await aftermath();
  await type("Type in a later step", (await field.count()) > 0 ? field : name);

  await page.getByRole("tab", { name: "Destinations" }).click();
  await page.getByRole("button", { name: "Add a destination" }).click();
  await aftermath();
  await type("Type in a destination", field);
  await page.getByRole("tab", { name: "Steps" }).click();
  await click(1);
}

/** Performs the same gestures in the editor or on the stock page, which has no forms. */
export async function measureGestures(
  page: Page,
  project: Project,
  subject: keyof typeof FRAMES,
): Promise<{ costs: Costs; opening: View }> {
  const frames = FRAMES[subject];
  const { mouse } = page;
  const session = await page.context().newCDPSession(page);
  // Thread CPU time excludes time that other processes hold the core.
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async (): Promise<number> => {
    const { metrics } = await session.send("Performance.getMetrics");
    return (metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN) * 1000;
  };
  const costs: Costs = new Map();
  const measure: Measure = async (action, times, act, finish) => {
    const start = await busy();
    for (let index = 0; index < times; index++) {
      await act(index);
      await nextFrame(page);
    }
    await finish?.();
    costs.set(action, ((await busy()) - start) / times);
  };
  const drag = async (action: string, from: Position, by: Position): Promise<void> => {
    const pans = action.startsWith("Pan");
    const before = await viewOf(page);
    await mouse.move(from.x, from.y);
    await mouse.down();
    // There and nearly back, so that the next gesture finds the same cards.
    await measure(action, frames, (index) => {
      const far = Math.min(index + 1, frames - index) * (24 / frames);
      return mouse.move(from.x + by.x * far, from.y + by.y * far);
    });
    if (((await viewOf(page)).x !== before.x) !== pans)
      throw new Error(`${action} took hold of the wrong thing.`);
    await mouse.up();
    await page.waitForTimeout(pans ? 0 : AFTERMATH_MS);
  };
  const zoom = (action: string): Promise<void> =>
    measure(action, frames, (index) => mouse.wheel(0, (index < frames / 2 ? 480 : -480) / frames));

  await measure("Open", 1, await opener(page, project));
  await page.waitForTimeout(AFTERMATH_MS);
  await dismissNotice(page);
  const opening = await viewOf(page);

  const agentsCard = async (): Promise<Position[]> => cardsInReach(page, firstAgent(project));
  const [first = { x: 0, y: 0 }] = await agentsCard();
  await mouse.move(first.x, first.y);
  await zoomTo(page, ZOOM.near);
  const [agent = first, other = first] = await agentsCard();
  const click = (index: number): Promise<void> =>
    index % 2 ? mouse.click(agent.x, agent.y) : mouse.click(other.x, other.y);
  for (const index of [0, 1]) await click(index);
  if (subject === "editor") await measureForms(page, project, measure, click, other);

  await drag("Drag", agent, { x: 6, y: 9 });
  await drag("Pan", await emptySpot(page, { x: agent.x + 100, y: agent.y }), { x: -25, y: 0 });
  await zoom("Zoom");

  const [moved = agent] = await agentsCard();
  const held = { x: moved.x + 20, y: moved.y + 40 };
  await mouse.move(held.x, held.y);
  await zoomTo(page, ZOOM.far);
  await drag("Drag, zoomed out", held, { x: 6, y: 9 });
  await drag("Pan, zoomed out", { x: held.x - 80, y: held.y - 30 }, { x: 20, y: 15 });
  await zoom("Zoom, zoomed out");
  return { costs, opening };
}
