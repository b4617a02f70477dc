import { expect, test } from "@playwright/test";
import { selectedCards } from "./driver/canvas.ts";
import { openProject, problems, visit } from "./driver/shell.ts";

test("a long list collapses one sort of problem, and a repeated one leads to each of its steps", async ({
  page,
}) => {
  await visit(page);
  const names = ["Bye", "Bye", "Bye", "One", "Two", "Three", "Four"];
  const strays = names.map((name, index) => ({ id: `stray${index}`, kind: "end", name }));
  const steps = [
    { id: "start", kind: "start", links: { next: "end" } },
    { id: "end", kind: "end" },
    ...strays,
  ];
  await openProject(page, { name: "Strays", flows: [{ id: "main", steps }] });
  await page.getByRole("button", { name: "7 problems" }).click();
  await expect(problems(page)).toHaveText([/^No call can reach it.*7/]);
  await problems(page).getByRole("button").click();
  await expect(problems(page)).toHaveCount(6);
  for (const index of [0, 1, 2, 0]) {
    await problems(page).getByRole("button", { name: /^Bye/ }).click();
    await expect(selectedCards(page)).toHaveAttribute("data-step", `stray${index}`);
  }
});
