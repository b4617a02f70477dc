import { expect, test } from "@playwright/test";
import { flowToSvg } from "../engine/diagram/svg.ts";
import { explore } from "../engine/review/explore.ts";
import { junitReport } from "../engine/review/junit.ts";
import { reviewReport } from "../engine/review/report/report.ts";
import { runTests } from "../engine/review/run-test.ts";
import { compile } from "../engine/machine/program.ts";
import { catalog } from "../nodes/index.ts";
import { withAwkwardText } from "../integration/awkward-text.ts";
import { everyKind } from "../integration/samples.ts";
import { form } from "./driver/forms.ts";
import { chooseFile, projectFile, projectName, visit } from "./driver/shell.ts";
import { playCall, transcript } from "./driver/simulator.ts";

const project = withAwkwardText(everyKind());
const ctx = { project, catalog };
const MARKUP = '<i data-broke-out="1">';

test("markup in every text field stays text in the picture, the report and JUnit", async ({ page }) => {
  const documents = [
    ["image/svg+xml", flowToSvg(ctx, project.flows[0])],
    ["text/html", reviewReport(ctx, explore(ctx, { makesTests: true }))],
    ["application/xml", junitReport(project.name, runTests(compile(ctx)))],
  ];
  for (const [type, source] of documents) {
    const read = await page.evaluate(
      ([as, text]) => {
        const parsed = new DOMParser().parseFromString(text, as);
        const broken = parsed.querySelectorAll("parsererror, script, [data-broke-out]").length;
        return { broken, text: parsed.documentElement.textContent };
      },
      [type, source],
    );
    expect([read.broken, read.text.includes(MARKUP)], type).toEqual([0, true]);
  }
});

test("markup in every text field stays text in the editor, and opening the project sends nothing", async ({
  page,
  baseURL,
}) => {
  const trouble = [];
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("request", (request) => {
    if (request.method() !== "GET" || !request.url().includes(new URL(baseURL).host))
      trouble.push(request.url());
  });
  await visit(page);
  await chooseFile(page, "awkward.callboard.json", JSON.stringify(project));
  await expect(projectName(page)).toHaveValue(/Every kind/);
  const expectText = async (place) => {
    await expect(place).toContainText(MARKUP);
    await expect(page.locator("[data-broke-out]")).toHaveCount(0);
  };

  for (const { name } of project.flows[0].steps) {
    await page.keyboard.press("ControlOrMeta+k");
    await page.getByRole("dialog").getByRole("combobox").fill(name.split("</script> ")[1]);
    await page.getByRole("option").filter({ hasText: MARKUP }).first().click();
    await expectText(page.locator("body"));
  }
  for (const tab of ["Destinations", "Library"]) {
    await page.getByRole("tab", { name: tab }).click();
    for (const row of await page
      .getByRole("tabpanel")
      .getByRole("button")
      .filter({ hasText: MARKUP })
      .all()) {
      await row.click();
      await expectText(form(page));
    }
  }
  await playCall(page);
  await expectText(transcript(page));
  expect(JSON.parse(await projectFile(page)).flows).toEqual(project.flows);
  expect(trouble).toEqual([]);
});

test("an API key pasted into a prompt is left out, and the designer is told", async ({ page }) => {
  await visit(page);
  await chooseFile(page, "kinds.callboard.json", JSON.stringify(everyKind()));
  await expect(projectName(page)).toHaveValue("Every kind");
  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("dialog").getByRole("combobox").fill("Briefer");
  await page
    .getByRole("option", { name: /^Briefer/ })
    .first()
    .click();
  const prompt = form(page).getByLabel(catalog.kinds.get("agent").form.prompt.label, { exact: true });
  await prompt.fill("Use sk-a1B2c3D4e5F6g7H8i9J0k1L2 to sign in.");
  await expect(prompt).toHaveValue("Use [key removed] to sign in.");
  await expect(page.getByText("That text held a key").first()).toBeVisible();
  expect(await projectFile(page)).not.toContain("a1B2c3D4");
});
