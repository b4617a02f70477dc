import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Project } from "../engine/document/project.ts";
import { saveProject } from "../engine/document/save.ts";
import { compile } from "../engine/run/program.ts";
import { createRecording } from "../engine/run/recording.ts";
import { EXPORT_TARGETS } from "../formats/targets.ts";
import { catalog } from "../nodes/index.ts";
import { BUILT, builtCommand, builtSite } from "./built.ts";
import { generateFlow, reworded, SHAPES } from "./flows.ts";
import { play, SETUP } from "./long-call.ts";
import { atMost, median, worstOf, type Row } from "./measure.ts";
import { realFlow, SMALL_REAL } from "./real-flows.ts";

const ROUNDS = 5;
const OUT = ["-o", join(BUILT, "out.json")];
// Extra certificates slow every start of Node, which would widen the allowance.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, CALLBOARD_CONFIG_DIR: join(BUILT, "config") };

type Use = [command: string, variant: string, args: string[]];

/** Until the process ends, or until it says that it is serving. */
async function milliseconds(args: readonly string[]): Promise<number> {
  const start = performance.now();
  const child = spawn(process.execPath, args, { env, stdio: ["pipe", "pipe", "inherit"] });
  let serving: number | undefined;
  child.stdin.on("error", () => {}).end("a value");
  child.stdout.on("data", (text: Buffer) => {
    if (!text.includes("Callboard is running")) return;
    serving = performance.now();
    child.kill();
  });
  const [status] = (await once(child, "close")) as [number];
  // 1 says that the flow has errors, which published flows may.
  if (status > 1) throw new Error(`${args.join(" ")} ended with status ${status}.`);
  return (serving ?? performance.now()) - start;
}

function written(name: string, text: string): string {
  writeFileSync(join(BUILT, name), text);
  return join(BUILT, name);
}

async function usesOf(main: string, flow: string, project: Project, published?: string): Promise<Use[]> {
  const saved = written(`${flow}.callboard.json`, saveProject(project));
  const changed = written(`${flow}, changed.callboard.json`, saveProject(reworded(project)));
  const file = published ?? saved;
  const tested = join(BUILT, `${flow}, tested.callboard.json`);
  await milliseconds([main, "explore", file, "--save", tested]);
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

/** Wall time of the whole process, in turns with `node -e 0`. */
export default async function measureCommands(): Promise<Row[]> {
  const main = await builtCommand();
  await builtSite();
  const deep = generateFlow("deep", 20);
  const inputs = play(compile({ project: deep, catalog }), 5).flatMap((turn) =>
    turn.map(({ input }) => input),
  );
  const recording = written("call.json", JSON.stringify(createRecording(SETUP, inputs)));
  const uses: Use[] = [
    ["eval", "a sum", ["tries + 1", "--vars", '{"tries": 2}']],
    ["run", "deep", [written("run.callboard.json", saveProject(deep)), "--inputs", recording]],
    ["secrets", "set", ["set", "key"]],
  ];
  for (const shape of SHAPES) uses.push(...(await usesOf(main, shape, generateFlow(shape, 20))));
  for (const file of SMALL_REAL.filter(existsSync)) {
    const name = `real ${basename(file, "-20-steps.json")}`;
    uses.push(...(await usesOf(main, name, (await realFlow(file)) as Project, file)));
  }

  const rows = new Map<string, Row[]>();
  for (const [command, variant, args] of uses) {
    const rounds: { bare: number; ours: number }[] = [];
    while (rounds.length < ROUNDS)
      rounds.push({
        bare: await milliseconds(["-e", "0"]),
        ours: await milliseconds([main, command, ...args]),
      });
    const row = atMost(1, {
      what: `callboard ${command} (${variant}), against 3 × node -e 0 + 100 ms`,
      ours: median(rounds.map(({ ours }) => ours)),
      baseline: 3 * median(rounds.map(({ bare }) => bare)) + 100,
      unit: "ms",
    });
    rows.set(command, [...(rows.get(command) ?? []), row]);
  }
  return [...rows.values()].map(worstOf);
}
