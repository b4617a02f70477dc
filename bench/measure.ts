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

/** The row with the highest ratio. */
export function worstOf(rows: readonly Row[]): Row {
  return rows.reduce((worst, row) => (row.ratio <= worst.ratio ? worst : row));
}
