import { chromium, type Browser, type Page } from "@playwright/test";
import { startServer } from "../../cli/server/server.ts";
import type { Position, Project } from "../../engine/document/project.ts";
import { findChromium, QUIET_FLAGS } from "../../scripts/chromium.mjs";
import { builtSite } from "../built.ts";

export async function withBrowser<Value>(work: (browser: Browser) => Promise<Value>): Promise<Value> {
  await builtSite();
  const browser = await chromium.launch({ executablePath: await findChromium(), args: QUIET_FLAGS });
  try {
    return await work(browser);
  } finally {
    await browser.close();
  }
}

/** A first visit to the production build: nothing cached, nothing stored. */
export async function withPage<Value>(
  browser: Browser,
  work: (page: Page) => Promise<Value>,
): Promise<Value> {
  const server = await startServer({ editor: await builtSite(), ports: [0] });
  if (!server.ok) throw new Error(server.message);
  const viewport = { width: 1440, height: 900 };
  const context = await browser.newContext({ viewport, baseURL: server.value.url });
  try {
    return await work(await context.newPage());
  } finally {
    await context.close();
    await server.value.close();
  }
}

export function nextFrame(page: Page): Promise<unknown> {
  return page.evaluate("new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))");
}

/** Prepares a project for the file input. The returned function selects it, at no other cost to the page. */
async function fileFor(page: Page, project: Project): Promise<() => Promise<void>> {
  const input = await page.getByLabel("Open a file", { exact: true }).elementHandle();
  const file = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "flow.callboard.json"));
    return transfer;
  }, JSON.stringify(project));
  return () =>
    file.evaluate(({ files }, element) => {
      Object.assign(element ?? {}, { files });
      element?.dispatchEvent(new Event("change", { bubbles: true }));
    }, input);
}

/** Resolves once cards of this project and their links have been painted. */
async function flowShown(page: Page, project: Project): Promise<void> {
  await page.evaluate(
    (first) =>
      new Promise<void>((resolve) => {
        const observer = new MutationObserver(look);
        function look(): void {
          if (!document.querySelector(first) || !document.querySelector(".react-flow__edge")) return;
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(resolve));
        }
        observer.observe(document.body, { childList: true, subtree: true });
        look();
      }),
    `.card[data-step="${firstAgent(project)}"]:not([data-earlier])`,
  );
}

/** Waits for network idle. The returned function opens the project and resolves once it is painted. */
export async function opener(page: Page, project: Project): Promise<() => Promise<unknown>> {
  await page.waitForLoadState("networkidle");
  const hand = await fileFor(page, project);
  await page
    .locator(".card")
    .evaluateAll((cards) => cards.forEach((card) => card.setAttribute("data-earlier", "")));
  return () => Promise.all([flowShown(page, project), hand()]);
}

/** Closes the notice that follows an import, if there is one. */
export async function dismissNotice(page: Page): Promise<void> {
  await page.keyboard.press("Escape");
  await page.locator("[role=dialog]").waitFor({ state: "detached" });
}

export function firstAgent({ flows }: Project): string {
  return flows[0]?.steps.find(({ kind }) => kind === "agent")?.id ?? "";
}

/** A point on the heading of each card that a click can reach, the given step's first. */
export function cardsInReach(page: Page, first: string): Promise<Position[]> {
  return page.evaluate(
    (id) =>
      [...document.querySelectorAll<HTMLElement>(".card[data-step]")]
        .sort((a, b) => Number(b.dataset.step === id) - Number(a.dataset.step === id))
        .flatMap((card) => {
          const { left, top, width } = card.getBoundingClientRect();
          const [x, y] = [left + width / 4, top + Math.min(16, width / 12)];
          return card.contains(document.elementFromPoint(x, y)) ? { x, y } : [];
        }),
    first,
  );
}
