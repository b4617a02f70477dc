import { readFileSync } from "node:fs";
import { expect, type Locator, type Page } from "@playwright/test";
import type { Loopback } from "../../runtime/http/loopback.testing.ts";
import { form, textbox } from "./forms.ts";
import { test as served } from "./served-file.ts";

export const ORDER_STATUS = readFileSync("public/examples/order-status.callboard.json", "utf8");

/** `mock` closes a loopback server when the test ends. */
export const test = served.extend<{ mock: (starting: Promise<Loopback>) => Promise<Loopback> }>({
  mock: async ({ context: _context }, provide) => {
    const servers: Loopback[] = [];
    await provide(async (starting) => {
      servers.push(await starting);
      return starting;
    });
    for (const server of servers) server.close();
  },
});

export async function addToLibrary(page: Page, kind: string, name: string): Promise<void> {
  await page.getByRole("tab", { name: "Library" }).click();
  await page.getByRole("button", { name: "Add to the library" }).click();
  await page.getByRole("menuitem", { name: kind }).click();
  await expect(form(page).getByRole("heading", { level: 2 })).toContainText(kind);
  await textbox(form(page), "Name").first().fill(name);
}

export async function openLiveSettings(page: Page): Promise<Locator> {
  await page.getByRole("button", { name: /^Live mode/ }).click();
  return page.getByRole("dialog", { name: "Live mode" });
}
