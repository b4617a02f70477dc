import { GCProfiler, getHeapStatistics } from "node:v8";
import { checkProject } from "../engine/checks/check-project.ts";
import { allSteps } from "../engine/document/lookup.ts";
import type { Project } from "../engine/document/project.ts";
import { saveProject } from "../engine/document/save.ts";
import type { ProjectContext } from "../engine/kinds/kind.ts";
import { compare } from "../engine/review/compare.ts";
import { exploreForReport, reviewReport } from "../engine/review/report/report.ts";
import { exportProject } from "../formats/export.ts";
import { openFile } from "../formats/open.ts";
import { EXPORT_TARGETS, type TargetId } from "../formats/targets.ts";
import { catalog } from "../nodes/index.ts";
import { builtCommand } from "./built.ts";
import { OUT, runNode, written } from "./command.ts";
import { generateFlow, reworded, SHAPES } from "./flows.ts";
import { atMost, median, worstOf, type Row } from "./measure.ts";

const STEPS = 200;
const ROUNDS = { command: 3, warm: 15 };
/** A round that takes longer than this is not run again. */
const PATIENCE_MS = 700;

/** Readies one run of the work. Each run has its own copy of the project, so that nothing is remembered. */
type Work = (project: Project) => Promise<() => unknown> | (() => unknown);

function onContext(work: (ctx: ProjectContext) => unknown): Work {
  return (project) => {
    // Through JSON, as a project comes from a file or from storage.
    const ctx = { project: JSON.parse(JSON.stringify(project)) as Project, catalog };
    return () => work(ctx);
  };
}

/** Vapi's own drawn format. An export to Vapi folds the steps into a few prompts, which would be no test of an import. */
function vapiWorkflow(project: Project): string {
  const steps = allSteps(project);
  const nodes = steps.map(({ id, name }, index) => ({
    name: id,
    type: "conversation",
    isStart: index === 0,
    prompt: `Ask {{name}} about ${name}.`,
  }));
  const edges = steps.flatMap(({ id, links }) =>
    Object.entries(links).map(([exit, to]) => ({ from: id, to, condition: { type: "ai", prompt: exit } })),
  );
  return JSON.stringify({ name: project.name, nodes, edges });
}

async function fileOf(project: Project, format: TargetId): Promise<string> {
  if (format === "vapi") return vapiWorkflow(project);
  return (await exportProject({ project, catalog }, format, { draft: true })).files[0]?.text ?? "";
}

function importing(format: TargetId): Work {
  const texts = new WeakMap<Project, string>();
  return async (project) => {
    const text = texts.get(project) ?? (await fileOf(project, format));
    texts.set(project, text);
    return async () => {
      const opened = await openFile(text, "flow.json");
      if (!opened.ok) throw new Error(`${format}: ${opened.message}`);
    };
  };
}

function saved(project: Project, suffix = ""): string {
  return written(`${project.name}${suffix}.callboard.json`, saveProject(project));
}

/** The same work, within this process and as a command's arguments. */
interface Feature {
  name: string;
  work: Work;
  command(project: Project): Promise<string[]> | string[];
}

const FEATURES: Feature[] = [
  ...(["callboard", "retell", "elevenlabs", "vapi", "pipecat"] as const).map((id): Feature => ({
    name: `Import ${id}`,
    work: importing(id),
    command: async (project) => [
      "import",
      written(`${project.name}.${id}`, await fileOf(project, id)),
      ...OUT,
    ],
  })),
  ...EXPORT_TARGETS.map(({ id }): Feature => ({
    name: `Export ${id}`,
    work: onContext((ctx) => exportProject(ctx, id, { draft: true })),
    command: (project) => ["export", saved(project), "--to", id, "--draft", ...OUT],
  })),
  { name: "Check", work: onContext(checkProject), command: (project) => ["check", saved(project)] },
  {
    name: "Diff",
    work(project) {
      const after = { project: reworded(project), catalog };
      return onContext((before) => compare(before, after))(project);
    },
    command: (project) => ["diff", saved(project), saved(reworded(project), ", changed")],
  },
  {
    name: "Report",
    work: onContext((ctx) => reviewReport(ctx, exploreForReport(ctx), checkProject(ctx))),
    command: (project) => ["report", saved(project), ...OUT],
  },
];

/** The mean time and the mean of the memory allocated, which counts what was collected on the way. */
async function costOf(work: Work, project: Project, times: number): Promise<{ ms: number; MB: number }> {
  const runs: (() => unknown)[] = [];
  while (runs.length < times) runs.push(await work(project));
  const profiler = new GCProfiler();
  profiler.start();
  const [heap, cpu, start] = [getHeapStatistics().used_heap_size, process.cpuUsage(), performance.now()];
  for (const run of runs) await run();
  const [wall, { user, system }] = [performance.now() - start, process.cpuUsage(cpu)];
  const bytes = profiler
    .stop()
    .statistics.reduce(
      (sum, { beforeGC, afterGC }) =>
        sum + beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize,
      getHeapStatistics().used_heap_size - heap,
    );
  return { ms: Math.min(wall, (user + system) / 1000) / times, MB: bytes / 1e6 / times };
}

const FLOWS = SHAPES.map((shape) => ({
  shape,
  small: generateFlow(shape, STEPS),
  large: generateFlow(shape, 10 * STEPS),
}));

/** Measures every shape. What it returns gives one figure's row, for the shape where that figure grows most. */
async function growthOf<Measured extends { ms: number }>(
  most: number,
  cost: (project: Project, size: "small" | "large") => Promise<Measured>,
): Promise<(what: string, unit: string, figureOf: (measured: Measured) => number) => Row> {
  const shapes: { shape: string; rounds: Record<"small" | "large", Measured>[] }[] = [];
  for (const { shape, small, large } of FLOWS) {
    const rounds: Record<"small" | "large", Measured>[] = [];
    while (rounds.length < most && (rounds[0]?.large.ms ?? 0) < PATIENCE_MS)
      rounds.push({ small: await cost(small, "small"), large: await cost(large, "large") });
    shapes.push({ shape, rounds });
  }
  return (what, unit, figureOf) =>
    worstOf(
      shapes.map(({ shape, rounds }) =>
        atMost(12, {
          what: `${what} (${shape})`,
          ours: median(rounds.map(({ large }) => figureOf(large))),
          baseline: median(rounds.map(({ small }) => figureOf(small))),
          unit,
        }),
      ),
    );
}

/** 2,000 steps against 200: as a command, and in one warm process, where no start hides the growth. */
export default async function measureGrowth(): Promise<Row[]> {
  const main = await builtCommand();
  const rows: Row[] = [];
  for (const feature of FEATURES) {
    const { name, work } = feature;
    const whole = await growthOf(ROUNDS.command, async (project) =>
      runNode([main, ...(await feature.command(project))]),
    );
    // As many steps at either size, so that the small runs cannot end before their garbage is collected.
    const warm = await growthOf(ROUNDS.warm, (project, size) =>
      costOf(work, project, size === "small" ? 10 : 1),
    );
    rows.push(
      whole(`${name}, as a command`, "ms", ({ ms }) => ms),
      warm(`${name}, warm`, "ms", ({ ms }) => ms),
      warm(`${name}, memory`, "MB", ({ MB }) => MB),
    );
  }
  return rows;
}
