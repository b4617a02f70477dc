import { GCProfiler, getHeapStatistics } from "node:v8";
import { checkProject } from "../engine/checks/check-project.ts";
import { allSteps } from "../engine/document/lookup.ts";
import type { Project } from "../engine/document/project.ts";
import type { Scene } from "../engine/kinds/kind.ts";
import { compare } from "../engine/review/compare.ts";
import { exploreForReport, reviewReport } from "../engine/review/report/report.ts";
import { exportProject } from "../formats/export.ts";
import { openFile } from "../formats/open.ts";
import { EXPORT_TARGETS, type TargetId } from "../formats/targets.ts";
import { catalog } from "../nodes/index.ts";
import { generateFlow, reworded, SHAPES } from "./flows.ts";
import { atMost, median, worstOf, type Row } from "./measure.ts";

const STEPS = 200;
const ROUNDS = 5;
/** A round that takes longer than this is not run again. */
const PATIENCE_MS = 500;

/** Readies one run of the work. Each run has its own copy of the project, so that nothing is remembered. */
type Work = (project: Project) => Promise<() => unknown> | (() => unknown);

function onScene(work: (scene: Scene) => unknown): Work {
  return (project) => {
    const scene = { project: structuredClone(project), catalog };
    return () => work(scene);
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

function importing(format: TargetId): Work {
  const texts = new WeakMap<Project, string>();
  const fileOf = async (project: Project): Promise<string> =>
    format === "vapi"
      ? vapiWorkflow(project)
      : ((await exportProject({ project, catalog }, format, { draft: true })).files[0]?.text ?? "");
  return async (project) => {
    const text = texts.get(project) ?? (await fileOf(project));
    texts.set(project, text);
    return async () => {
      const opened = await openFile(text, "flow.json");
      if (!opened.ok) throw new Error(`${format}: ${opened.message}`);
    };
  };
}

const WORKS: [string, Work][] = [
  ...(["callboard", "retell", "elevenlabs", "vapi", "pipecat"] as const).map((id): [string, Work] => [
    `Import ${id}`,
    importing(id),
  ]),
  ...EXPORT_TARGETS.map(({ id }): [string, Work] => [
    `Export ${id}`,
    onScene((scene) => exportProject(scene, id, { draft: true })),
  ]),
  ["Check", onScene(checkProject)],
  [
    "Diff",
    (project) => {
      const after = { project: reworded(project), catalog };
      return onScene((before) => compare(before, after))(project);
    },
  ],
  ["Report", onScene((scene) => reviewReport(scene, exploreForReport(scene), checkProject(scene)))],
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

/** In one process and without its start, which would hide the growth. */
export default async function measureGrowth(): Promise<Row[]> {
  const flows = SHAPES.map((shape) => ({
    shape,
    small: generateFlow(shape, STEPS),
    large: generateFlow(shape, 10 * STEPS),
  }));
  const rows: Row[] = [];
  for (const [name, work] of WORKS) {
    const byUnit = { ms: [] as Row[], MB: [] as Row[] };
    for (const { shape, small, large } of flows) {
      await costOf(work, small, 1);
      const rounds: Record<"small" | "large", { ms: number; MB: number }>[] = [];
      // As many steps at either size, so that the small runs cannot end before their garbage is collected.
      while (rounds.length < ROUNDS && (rounds[0]?.large.ms ?? 0) < PATIENCE_MS)
        rounds.push({ small: await costOf(work, small, 10), large: await costOf(work, large, 1) });
      for (const unit of ["ms", "MB"] as const)
        byUnit[unit].push(
          atMost(12, {
            what: `${name}, 2,000 steps against ${STEPS} (${shape})`,
            ours: median(rounds.map((round) => round.large[unit])),
            baseline: median(rounds.map((round) => round.small[unit])),
            unit,
          }),
        );
    }
    rows.push(worstOf(byUnit.ms), worstOf(byUnit.MB));
  }
  return rows;
}
