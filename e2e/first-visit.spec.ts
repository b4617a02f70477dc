import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { seriousViolations } from "./driver/accessibility.ts";
import { cards } from "./driver/canvas.ts";
import { chooseFromProjectMenu, openProject, projectName, visit } from "./driver/shell.ts";

test("the first visit shows a finished example with its warm transfer, and one button plays a call", async ({
  page,
}) => {
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  await visit(page);
  await expect(projectName(page)).toHaveValue(/^Dental/);
  await expect(page.getByRole("button", { name: "No problems" })).toBeVisible();
  await expect(page.getByRole("main").getByText("Briefing").first()).toBeInViewport();
  await page.getByRole("banner").getByRole("button", { name: "Play a call" }).click();
  await expect(
    page.getByRole("complementary", { name: "Call" }).getByRole("button", { name: "Caller hangs up" }),
  ).toBeVisible();
  await expect(page.getByRole("tab", { name: "Steps" })).toBeHidden();
  await expect(page.locator("meta[http-equiv=Content-Security-Policy]")).toHaveAttribute(
    "content",
    /script-src 'self';/,
  );
  expect(complaints).toEqual([]);
});

test("the site works under a sub-path", async ({ page, baseURL }) => {
  const strays = [];
  await page.route("**", async (route) => {
    const url = route.request().url();
    if (!url.startsWith(`${baseURL}/team/callboard/`)) strays.push(url);
    await route.fulfill({ response: await route.fetch({ url: url.replace("/team/callboard/", "/") }) });
  });
  await visit(page, "/team/callboard/");
  await expect(projectName(page)).toHaveValue(/^Dental/);
  await page.getByRole("button", { name: "Templates" }).click();
  const examples = readdirSync("public/examples").filter((file) => file.endsWith(".callboard.json"));
  await expect(page.getByRole("dialog").getByRole("button", { name: /\d+ steps$/ })).toHaveCount(
    examples.length,
  );
  expect(strays).toEqual([]);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("search finds a step by its words in a subflow, and runs commands", async ({ page }) => {
  await visit(page);
  const step = {
    id: "far",
    kind: "say",
    name: "Directions",
    config: { line: { mode: "fixed", text: "Parking is behind the clinic." } },
  };
  await openProject(page, {
    name: "Search",
    flows: [{ id: "main" }, { id: "sub", name: "Visiting", steps: [step] }],
  });
  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("dialog").getByRole("combobox").fill("behind parking");
  await expect(page.getByRole("dialog").getByRole("option")).toHaveText([
    /Directions.*Parking is behind.*Visiting/,
  ]);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("main").getByText("Parking is behind the clinic.")).toBeInViewport();

  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("dialog").getByRole("combobox").fill("dark");
  await page.keyboard.press("Enter");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});

for (const colorScheme of ["light", "dark"]) {
  test(`the frame and its dialogs have no serious accessibility finding, ${colorScheme}`, async ({
    page,
  }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await visit(page);
    async function audit(part) {
      await expect(page.locator(part)).toBeVisible();
      expect(await seriousViolations(page, part)).toEqual([]);
    }
    await audit(".top-bar");
    for (const item of ["New from a template", "All projects", "Version history", "Keyboard shortcuts"]) {
      await chooseFromProjectMenu(page, item);
      await audit("[role=dialog]");
      await page.keyboard.press("Escape");
      await expect(page.getByRole("button", { name: "Project menu" })).toBeFocused();
    }
    await page.keyboard.press("ControlOrMeta+k");
    await audit("[role=dialog]");
    await page.keyboard.press("Escape");
    await openProject(page, { name: "Empty", flows: [{ id: "main" }] });
    await page
      .getByRole("banner")
      .getByRole("button", { name: /\d problem/ })
      .click();
    await audit(".problems-panel");
  });
}

test("every template opens with its whole main flow in view on a small screen", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await visit(page);
  for (const file of readdirSync("public/examples")) {
    const { name, flows } = JSON.parse(readFileSync(`public/examples/${file}`, "utf8"));
    await page.getByRole("button", { name: "Templates" }).click();
    await page.getByRole("dialog").getByText(name, { exact: true }).click();
    await expect(projectName(page)).toHaveValue(name);
    await expect(cards(page)).toHaveCount(flows[0].steps.length);
    for (const card of await cards(page).all()) await expect(card).toBeInViewport({ ratio: 0.99 });
  }
});
