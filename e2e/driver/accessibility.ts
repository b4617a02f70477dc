import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";

/** Axe, once every finite animation has ended: it would measure the contrast of half-faded text. */
export async function axe(page: Page): Promise<AxeBuilder> {
  await page.evaluate(() =>
    Promise.allSettled(
      document
        .getAnimations()
        .filter(({ effect }) => effect?.getComputedTiming().endTime !== Infinity)
        .map(({ finished }) => finished),
    ),
  );
  return new AxeBuilder({ page });
}

/** Serious and critical violations within the selectors, or else in the whole page. */
export async function seriousViolations(page: Page, ...selectors: string[]): Promise<string[]> {
  const audit = (await axe(page)).options({ resultTypes: ["violations"] });
  for (const selector of selectors) audit.include(selector);
  return (await audit.analyze()).violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}
