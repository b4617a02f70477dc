import type { Locator, Page } from "@playwright/test";
import type { Position, Project } from "../../engine/document/project.ts";
import { cardsInReach, dismissNotice, firstAgent, nextFrame, opener } from "./pages.ts";

/** Main-thread milliseconds: of the whole for opening, and of one frame, click or key for the rest. */
export type Costs = Map<string, number>;
export type View = Position & { zoom: number };

/** Long enough for the checks and the save that follow an edit. */
const AFTERMATH_MS = 600;
/** Every flow is worked at these, whatever zoom it opened at. */
const ZOOM = { near: 0.8, far: 0.05 };

function viewOf(page: Page): Promise<View> {
  return page.locator(".react-flow__viewport").evaluate((viewport) => {
    const { a, e, f } = new DOMMatrix(viewport.style.transform);
    return { x: e, y: f, zoom: a };
  });
}

/** Turns the wheel, with the pointer where it is. */
async function zoomTo(page: Page, zoom: number): Promise<void> {
  await page.mouse.wheel(0, 500 * Math.log2((await viewOf(page)).zoom / zoom));
  await page.waitForTimeout(AFTERMATH_MS / 2);
}

/** The first point on or above `from` that holds nothing. */
function emptySpot(page: Page, from: Position): Promise<Position> {
  return page.evaluate(({ x, y }) => {
    const isEmpty = (top: number): boolean =>
      document.elementFromPoint(x, top)?.matches(".react-flow__pane") ?? true;
    let top = y;
    while (!isEmpty(top)) top -= 8;
    return { x, y: top - 16 };
  }, from);
}

/** Works the same pointer and keys over the editor or the stock page, `frames` times each. */
export async function measureGestures(
  page: Page,
  project: Project,
  frames: number,
): Promise<{ costs: Costs; opening: View }> {
  const { mouse } = page;
  const session = await page.context().newCDPSession(page);
  // The thread's own clock leaves out the time that other programs have the processor.
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async (): Promise<number> => {
    const { metrics } = await session.send("Performance.getMetrics");
    return (metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN) * 1000;
  };
  const costs: Costs = new Map();
  const measure = async (
    action: string,
    times: number,
    act: (index: number) => Promise<unknown>,
    finish?: () => Promise<unknown>,
  ): Promise<void> => {
    const start = await busy();
    for (let index = 0; index < times; index++) {
      await act(index);
      await nextFrame(page);
    }
    await finish?.();
    costs.set(action, ((await busy()) - start) / times);
  };
  const aftermath = (): Promise<void> => page.waitForTimeout(AFTERMATH_MS);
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
  await aftermath();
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
  const field = page.locator(".right-panel textarea").first();
  await field.waitFor();
  await measure("Select", frames / 2, click);

  const type = async (action: string, into: Locator): Promise<void> => {
    await into.focus();
    await measure(action, frames, () => page.keyboard.press("a"), aftermath);
    if (!(await into.inputValue()).includes("a".repeat(frames))) throw new Error("The keys were lost.");
  };
  const name = page.locator(".right-panel").getByLabel("Step name");
  await type("Type", field);
  await type("Type a name", name);
  const talks = project.flows[0]?.steps.find(({ kind }) => kind === "conversation");
  const [later = other] = await cardsInReach(page, talks?.id ?? "");
  await mouse.click(later.x, later.y);
  await aftermath();
  await type("Type in a later step", (await field.count()) > 0 ? field : name);
  // The stock page has only its one field.
  const tab = (title: string): Locator => page.getByRole("tab", { name: title });
  const hasTabs = (await tab("Destinations").count()) > 0;
  if (hasTabs) {
    await tab("Destinations").click();
    await page.getByRole("button", { name: "Add a destination" }).click();
    await aftermath();
  }
  await type("Type in a destination", field);
  if (hasTabs) await tab("Steps").click();
  await click(1);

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
