import { checkProject } from "../engine/checks/check-project.ts";
import { allSteps } from "../engine/document/lookup.ts";
import type { Project } from "../engine/document/project.ts";
import type { ProjectContext } from "../engine/kinds/kind.ts";
import { compare } from "../engine/review/compare.ts";
import { exploreForReport, reviewReport } from "../engine/review/report/report.ts";
import { exportProject } from "../formats/export.ts";
import { openFile } from "../formats/open.ts";
import { EXPORT_TARGETS, type TargetId } from "../formats/targets.ts";
import { catalog } from "../nodes/index.ts";
import { generateFlow, reworded, SHAPES } from "../integration/generated-flows.ts";
import { median, ratioOf, worstOf, type Row } from "./measure.ts";

const STEPS = 200;
const ROUNDS = 3;

/** Does the untimed set-up for one run, and returns the work to time. */
type Work = (ctx: ProjectContext) => Promise<() => unknown> | (() => unknown);

/** A Vapi workflow. Our export to Vapi inlines the steps into a few prompts, which would not exercise the importer. */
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

async function fileOf(ctx: ProjectContext, format: TargetId): Promise<string> {
  if (format === "vapi") return vapiWorkflow(ctx.project);
  return (await exportProject(ctx, format, { draft: true })).files[0]?.text ?? "";
}

function importing(format: TargetId): Work {
  return async (ctx) => {
    const text = await fileOf(ctx, format);
    return async () => {
      const opened = await openFile(text, "flow.json");
      if (!opened.ok) throw new Error(`${format}: ${opened.message}`);
    };
  };
}

const FEATURES: (readonly [name: string, work: Work])[] = [
  ...(["callboard", "retell", "elevenlabs", "vapi", "pipecat"] as const).map((id): [string, Work] => [
    `Import ${id}`,
    importing(id),
  ]),
  ...EXPORT_TARGETS.map(({ id }): [string, Work] => [
    `Export ${id}`,
    (ctx) => () => exportProject(ctx, id, { draft: true }),
  ]),
  ["Check", (ctx) => () => checkProject(ctx)],
  [
    "Diff",
    (before) => {
      const after = { project: reworded(before.project), catalog };
      return () => compare(before, after);
    },
  ],
  ["Report", (ctx) => () => reviewReport(ctx, exploreForReport(ctx), checkProject(ctx))],
];

async function medianMs(work: Work, project: Project): Promise<number> {
  const samples: number[] = [];
  while (samples.length < ROUNDS) {
    // A fresh copy each time, so that every cache misses.
    const run = await work({ project: structuredClone(project), catalog });
    const start = performance.now();
    await run();
    samples.push(performance.now() - start);
  }
  return median(samples);
}

/** Time at 2,000 steps against 200, on the shape that grows most. Linear work gives about 10, quadratic about 100. */
export default async function measureGrowth(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [name, work] of FEATURES) {
    const shapes: Row[] = [];
    for (const shape of SHAPES) {
      // The large flow goes first, which warms the JIT for the small one.
      const ours = await medianMs(work, generateFlow(shape, 10 * STEPS));
      const baseline = await medianMs(work, generateFlow(shape, STEPS));
      shapes.push(ratioOf({ what: `${name} (${shape})`, ours, baseline, unit: "ms" }));
    }
    rows.push(worstOf(shapes));
  }
  return rows;
}
