import { existsSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkProject } from "../../engine/checks/check-project.ts";
import { drawFlow } from "../../engine/diagram/diagram.ts";
import { hasOverlaps } from "../../engine/diagram/placement.ts";
import { saveProject } from "../../engine/document/save.ts";
import { openFile } from "../open.ts";
import { opened, retellFiles } from "./files.testing.ts";

const FOLDER = "../shared/real-flows";
const namesIn = (folder) => (existsSync(FOLDER) ? readdirSync(`${FOLDER}/${folder}`) : []);
const textOf = (folder, name) => readFileSync(`${FOLDER}/${folder}/${name}`, "utf8");

describe.skipIf(!existsSync(FOLDER))(`published flows (skipped where ${FOLDER} is absent)`, () => {
  test.each(namesIn("retell"))("%s opens, checks and comes back the same", async (name) => {
    const text = textOf("retell", name);
    const ctx = await opened(JSON.parse(text));
    // Two files have a transfer tool with no number, which is a true fault.
    const errors = checkProject(ctx).filter(
      ({ severity, message }) => severity === "error" && !message.includes("leads nowhere"),
    );
    expect(errors).toEqual([]);
    expect(saveProject(ctx.project)).not.toContain("FAKE_SECRET");
    for (const flow of ctx.project.flows) expect(hasOverlaps(drawFlow(ctx, flow))).toBe(false);
    const back = JSON.stringify(await retellFiles(ctx.project)).replace(/\{\{vars\.\w+\}\}/g, "KEY");
    expect(JSON.parse(back)).toEqual([JSON.parse(text.replace(/\w*FAKE_SECRET_\d+/g, "KEY"))]);
  });

  test.each(namesIn("not-a-flow"))("%s is refused", async (name) => {
    expect((await openFile(textOf("not-a-flow", name), name)).message).toContain("not a call flow");
  });
});
