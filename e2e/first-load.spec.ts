import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { catalog } from "../nodes/index.ts";

const everyKind = [...catalog.kinds.values()].flatMap(({ kind, step }) => (step ? [{ id: kind, kind }] : []));
const PROJECTS = {
  "every kind of step": JSON.stringify({
    format: "callboard",
    version: 1,
    flows: [{ id: "main", steps: everyKind }],
  }),
  ...Object.fromEntries(
    readdirSync("public/examples").map((file) => [file, readFileSync(`public/examples/${file}`, "utf8")]),
  ),
};

for (const [name, body] of Object.entries(PROJECTS)) {
  test(`${name} is drawn by at most 450 kB of JavaScript, before the rest loads`, async ({ page }) => {
    const scripts = [];
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("response", (response) => response.url().endsWith(".js") && scripts.push(response.body()));
    await page.route("**/examples/*", (route) => route.fulfill({ body }));
    const html = await (await page.request.get("/")).text();
    // Chunks that index.html does not reference are never served.
    await page.route(
      ({ pathname }) => pathname.endsWith(".js") && !html.includes(pathname),
      () => {},
    );
    await page.goto("/");
    await expect(page.locator(".react-flow__node").first()).toBeAttached();
    await expect(page.getByText("stopped working")).toBeHidden();
    expect(errors).toEqual([]);
    const sizes = (await Promise.all(scripts)).map((script) => gzipSync(script).length);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(450_000);
  });
}
