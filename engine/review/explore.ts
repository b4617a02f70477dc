import { excerpt } from "../../utils/text.ts";
import type { TestCall } from "../document/project.ts";
import { stepName } from "../kinds/catalog.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { createTest } from "./create-test.ts";
import { exitKey, runOf } from "./explore/call-tree.ts";
import { coveringCalls, type CoveringCall } from "./explore/covering-calls.ts";
import { Explorer, type Progress } from "./explore/explorer.ts";
import { findingsOf } from "./explore/findings.ts";
import type { FindingCode } from "./finding-titles.ts";
import { endingOf, endingWords } from "./run-test.ts";
import type { Run } from "./write-script.ts";

export type ExitStatus = "covered" | "impossible" | "undecided";

export interface ExitVerdict {
  step: string;
  exit: string;
  label: string;
  isRule: boolean;
  status: ExitStatus;
  /** Why it is impossible. */
  reason?: string;
  /** The index in `tests` of a call that takes it. */
  test?: number;
}

export interface ExploreFinding {
  code: FindingCode;
  step: string;
  message: string;
  /** A call that ends where the finding occurs. */
  example: Run;
}

/** Plain data, so that it can leave a worker. */
export interface Exploration {
  counts: Record<"total" | ExitStatus, number>;
  exits: ExitVerdict[];
  /** The steps that no explored call entered. `impossibleSteps` is the subset that is proven unreachable. */
  unreachedSteps: string[];
  impossibleSteps: string[];
  findings: ExploreFinding[];
  /** A small set of calls that take every covered exit. Empty without `makesTests`. */
  tests: TestCall[];
  /** The first of those calls, for display. `isPartial` if they omit some covered exit. */
  shown: { calls: { name: string; run: Run }[]; isPartial: boolean };
}

export interface ExploreOptions {
  makesTests?: boolean;
  /** Fills `shown` even without `makesTests`. */
  showsCalls?: boolean;
  onProgress?(progress: Progress): void;
}

/** The total length of the covering calls is quadratic in the depth of the flow. */
const MOST_SHOWN_CALLS = 60;

function nameOf({ tree: { program } }: Explorer, { purpose, node: { state } }: CoveringCall): string {
  const step = program.plan.step(purpose.step);
  const what = "tool" in purpose ? `uses ${purpose.tool}` : `→ ${excerpt(purpose.exit.label, 50)}`;
  const channel = state.context.setup.channel === "chat" ? ", in a chat" : "";
  const ending = endingWords(endingOf(state)).toLowerCase();
  return `${excerpt(stepName(program.ctx.catalog, step), 40)} ${what} (${ending}${channel})`;
}

/** Tries every exit of a project. Deterministic. */
export function explore(
  ctx: ProjectContext,
  { makesTests, showsCalls, onProgress }: ExploreOptions = {},
): Exploration {
  const explorer = new Explorer(ctx, { onProgress });
  explorer.run();
  const findings = findingsOf(explorer).map(({ code, step, message, node }) => ({
    code,
    step,
    message,
    example: runOf(node),
  }));
  const calls =
    makesTests || showsCalls ? coveringCalls(explorer, makesTests ? Infinity : MOST_SHOWN_CALLS) : [];
  const named = calls.map((call) => ({ name: nameOf(explorer, call), run: runOf(call.node) }));
  const tests = (makesTests ? named : []).map(({ name, run }, index): TestCall => ({
    ...createTest(explorer.tree.program, run, { id: `explored-${index + 1}`, name }),
    explored: true,
  }));
  const takenBy = new Map<string, number>();
  for (const [index, { exits }] of calls.entries())
    for (const key of exits) if (!takenBy.has(key)) takenBy.set(key, index);

  const { covered, reached, proofs, tree } = explorer;
  const vertices = [...tree.program.plan.graph.vertices.values()];
  const exits = vertices.flatMap(({ step, exits: own }) =>
    own.map(({ id, label, type }): ExitVerdict => {
      const exit = { step: step.id, exit: id, label, isRule: type === "rule" };
      const key = exitKey(step.id, id);
      if (covered.has(key))
        return { ...exit, status: "covered", test: makesTests ? takenBy.get(key) : undefined };
      const reason = proofs.exits.get(step.id)?.get(id)?.reason;
      return reason === undefined
        ? { ...exit, status: "undecided" }
        : { ...exit, status: "impossible", reason };
    }),
  );
  const counts = { total: exits.length, covered: 0, impossible: 0, undecided: 0 };
  for (const { status } of exits) counts[status]++;
  const unreachedSteps = vertices.map(({ step }) => step.id).filter((id) => !reached.has(id));
  return {
    counts,
    exits,
    unreachedSteps,
    impossibleSteps: unreachedSteps.filter((id) => proofs.steps.has(id)),
    findings,
    tests,
    shown: {
      calls: named.slice(0, MOST_SHOWN_CALLS),
      isPartial: calls.length > MOST_SHOWN_CALLS || [...covered.keys()].some((key) => !takenBy.has(key)),
    },
  };
}
