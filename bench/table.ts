import type { Row } from "./measure.ts";

export function figure(value: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: 3 });
}

/** Markdown, so that it can be pasted into the docs. */
export function printTable(head: readonly string[], body: readonly (readonly string[])[]): void {
  const widths = head.map((title, column) =>
    Math.max(title.length, ...body.map((cells) => cells[column]?.length ?? 0)),
  );
  for (const cells of [head, widths.map((width) => "-".repeat(width)), ...body])
    console.log(`| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`);
  console.log();
}

export function printRows(rows: readonly Row[]): void {
  printTable(
    ["What", "Ours", "Baseline", "Unit", "Ratio", "Target", "Met"],
    rows.map(({ what, ours, baseline, unit, ratio, target, met }) => [
      what,
      figure(ours),
      figure(baseline),
      unit,
      figure(ratio),
      target ?? "",
      met === undefined ? "" : met ? "yes" : "NO",
    ]),
  );
}
