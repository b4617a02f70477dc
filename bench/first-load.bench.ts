import { gzipSync } from "node:zlib";
import { withBrowser, withPage } from "./browser/pages.ts";
import { atMost, type Row } from "./measure.ts";

/** Chunks that index.html does not reference are blocked, so only the counted scripts can draw the flow. */
export default function measureFirstLoad(): Promise<Row[]> {
  return withBrowser((browser) =>
    withPage(browser, async (page) => {
      const html = await (await page.request.get("")).text();
      const scripts: Promise<Buffer>[] = [];
      page.on("response", (response) => response.url().endsWith(".js") && scripts.push(response.body()));
      await page.route(
        ({ pathname }) => pathname.endsWith(".js") && !html.includes(pathname),
        () => {},
      );
      await page.goto("");
      await page.locator(".card").first().waitFor();
      const bytes = (await Promise.all(scripts)).reduce((sum, script) => sum + gzipSync(script).length, 0);
      const what = "Gzipped JavaScript before the first flow shows, against the limit";
      return [atMost(1, { what, ours: bytes / 1000, baseline: 450, unit: "kB" })];
    }),
  );
}
