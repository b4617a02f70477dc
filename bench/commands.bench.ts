import { existsSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Project } from "../engine/document/project.ts";
import { saveProject } from "../engine/document/save.ts";
import { compile } from "../engine/machine/program.ts";
import { EXPORT_TARGETS } from "../formats/targets.ts";
import { catalog } from "../nodes/index.ts";
import { BUILT, builtCommand, builtSite } from "./built.ts";
import { runNode } from "./command.ts";
import { generateFlow, reworded, SHAPES } from "../integration/generated-flows.ts";
import { recordCall } from "./recorded-call.ts";
import { atMost, median, worstOf, type Row } from "./measure.ts";
import { realFlow, SMALL_REAL } from "./real-flows.ts";

const ROUNDS = 3;
const LIMIT_MS = 500;
const OUT = ["-o", join(BUILT, "out.json")];

type Use = [command: string, variant: string, args: string[]];

function written(name: string, text: string): string {
  writeFileSync(join(BUILT, name), text);
  return join(BUILT, name);
}

async function usesOf(main: string, flow: string, project: Project, published?: string): Promise<Use[]> {
  const saved = written(`${flow}.callboard.json`, saveProject(project));
  const changed = written(`${flow}, changed.callboard.json`, saveProject(reworded(project)));
  const file = published ?? saved;
  const tested = join(BUILT, `${flow}, tested.callboard.json`);
  await runNode([main, "explore", file, "--save", tested]);
  return [
    ["open", flow, [file, "--port", "0"]],
    ...["check", "tools", "explore"].map((command): Use => [command, flow, [file]]),
    ["test", flow, [tested]],
    ["diff", flow, [file, changed]],
    ["import", flow, [file, ...OUT]],
    ["report", flow, [file, ...OUT]],
    ["secrets", `list, ${flow}`, ["list", file]],
    ...EXPORT_TARGETS.map(({ id }): Use => [
      "export",
      `${flow}, to ${id}`,
      [file, "--to", id, "--draft", ...OUT],
    ]),
  ];
}

/** Wall time of each command on flows of 20 steps. Its row is its slowest case. */
export default async function measureCommands(): Promise<Row[]> {
  const main = await builtCommand();
  await builtSite();
  const deep = generateFlow("deep", 20);
  const call = recordCall(compile({ project: deep, catalog }), 5);
  const recording = written("call.json", JSON.stringify(call));
  const uses: Use[] = [
    ["eval", "a sum", ["tries + 1", "--vars", '{"tries": 2}']],
    ["run", "deep", [written("run.callboard.json", saveProject(deep)), "--inputs", recording]],
    ["secrets", "set", ["set", "api_key"]],
  ];
  for (const shape of SHAPES) uses.push(...(await usesOf(main, shape, generateFlow(shape, 20))));
  for (const file of SMALL_REAL.filter(existsSync)) {
    const name = `real ${basename(file, "-20-steps.json")}`;
    uses.push(...(await usesOf(main, name, (await realFlow(file)) as Project, file)));
  }

  const rows = new Map<string, Row[]>();
  for (const [command, variant, args] of uses) {
    const samples: number[] = [];
    while (samples.length < ROUNDS) samples.push((await runNode([main, command, ...args])).ms);
    const what = `callboard ${command} (${variant}), against the limit`;
    const row = atMost(1, { what, ours: median(samples), baseline: LIMIT_MS, unit: "ms" });
    rows.set(command, [...(rows.get(command) ?? []), row]);
  }
  return [...rows.values()].map(worstOf);
}
