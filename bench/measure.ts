/** One line of the table. A `*.bench.ts` file's default export is an async function that returns these. */
export interface Row {
  what: string;
  ours: number;
  baseline: number;
  unit: string;
  /** What the target applies to. */
  ratio: number;
  target?: string;
  met?: boolean;
}

export type Benchmark = () => Promise<Row[]>;
type Figures = Pick<Row, "what" | "ours" | "baseline" | "unit">;

/** A row that is only reported, with no target. */
export function ratioOf(figures: Figures): Row {
  return { ...figures, ratio: figures.ours / figures.baseline };
}

/** A row for a cost, where ours may be `times` the baseline or less. */
export function atMost(times: number, figures: Figures): Row {
  const row = ratioOf(figures);
  return { ...row, target: `≤ ${times}`, met: row.ratio <= times };
}

export function median(samples: readonly number[]): number {
  return samples.toSorted((a, b) => a - b)[Math.floor(samples.length / 2)] ?? NaN;
}

const WARM_UP_ROUNDS = 5;

/**
 * The median milliseconds of each task. The tasks are interleaved, so that load on the machine slows them
 * equally. A task should last a millisecond or more.
 */
export function timeInTurns<Name extends string>(
  tasks: Record<Name, () => unknown>,
  rounds = 41,
): Record<Name, number> {
  const timed = Object.entries<() => unknown>(tasks).map(([name, task]) => ({
    name,
    task,
    samples: [] as number[],
  }));
  for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
    for (const { task, samples } of timed) {
      const start = performance.now();
      task();
      if (round >= 0) samples.push(performance.now() - start);
    }
  }
  return Object.fromEntries(timed.map(({ name, samples }) => [name, median(samples)])) as Record<
    Name,
    number
  >;
}

/** The row with the highest ratio. */
export function worstOf(rows: readonly Row[]): Row {
  return rows.reduce((worst, row) => (row.ratio <= worst.ratio ? worst : row));
}
