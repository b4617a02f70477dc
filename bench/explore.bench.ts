import { existsSync, readdirSync, readFileSync } from "node:fs";
import { explore } from "../engine/review/explore.ts";
import { openFile } from "../formats/open.ts";
import { catalog } from "../nodes/index.ts";
import { builtCommand } from "./built.ts";
import { runNode } from "./command.ts";
import { atMost, median, type Row } from "./measure.ts";
import { LARGEST_REAL, REAL_FLOWS } from "./real-flows.ts";

async function undecidedInRealFlows(): Promise<Row> {
  let ours = 0;
  for (const file of readdirSync(REAL_FLOWS)) {
    const opened = await openFile(readFileSync(`${REAL_FLOWS}/${file}`, "utf8"), file);
    if (!opened.ok) throw new Error(`${file}: ${opened.message}`);
    const { counts } = explore({ project: opened.value.project, catalog });
    ours = Math.max(ours, (100 * counts.undecided) / Math.max(1, counts.total));
  }
  return atMost(1, {
    what: "Undecided exits in the worst published Retell flow, against the limit",
    ours,
    baseline: 1,
    unit: "%",
  });
}

async function wholeCommand(): Promise<Row[]> {
  const peak = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";
  const command = ["--import", peak, await builtCommand(), "explore", LARGEST_REAL, "--json"];
  const runs = [await runNode(command), await runNode(command), await runNode(command)];
  const seconds = median(runs.map(({ ms }) => ms / 1000));
  const megabytes = runs.map(({ errors }) => Number(errors) / 1024);
  const what = "callboard explore on the published 485-step flow, against the limit";
  return [
    atMost(1, { what, ours: seconds, baseline: 3, unit: "s" }),
    atMost(1, { what, ours: Math.max(...megabytes), baseline: 1000, unit: "MB" }),
  ];
}

export default async function measure(): Promise<Row[]> {
  return existsSync(REAL_FLOWS) ? [...(await wholeCommand()), await undecidedInRealFlows()] : [];
}
