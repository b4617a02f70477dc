import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { seeded } from "./mutate.ts";
import { SUBJECTS } from "./subjects.ts";

const [seconds = 60, firstSeed = 1] = process.argv.slice(2).map(Number);
if (!(seconds >= 0) || !Number.isInteger(firstSeed)) {
  console.error("Usage: npm run fuzz [-- SECONDS [FIRST_SEED]]");
  process.exit(2);
}

/** Relative time budgets. File subjects are slow, because each input goes through every exporter. */
const SHARES: Record<string, number> = { project: 6, import: 6 };
const tallies = Object.entries(SUBJECTS).map(([name, subject]) => ({
  name,
  subject,
  read: 0,
  refused: 0,
  faults: 0,
  spent: 0,
}));
const signatures = new Set<string>();
let folder: string | undefined;

const until = performance.now() + seconds * 1000;
do {
  const tally = tallies.reduce((least, other) => (other.spent < least.spent ? other : least));
  const { name, subject } = tally;
  const seed = firstSeed + tally.read + tally.refused + tally.faults;
  const started = performance.now();
  const pick = seeded(seed);
  const input = subject.make(pick);
  try {
    tally[await subject.use(input, pick)]++;
  } catch (error) {
    tally.faults++;
    const signature = String((error as Error).stack)
      .split("\n")
      .slice(0, 4)
      .join("\n");
    if (!signatures.has(signature)) {
      signatures.add(signature);
      const file = join((folder ??= mkdtempSync(join(tmpdir(), "callboard-fuzz-"))), `${name}-${seed}.txt`);
      writeFileSync(file, input);
      console.error(`${name}, seed ${seed}, saved as ${file}\n${signature.slice(0, 800)}\n`);
    }
  }
  tally.spent += (performance.now() - started) / (SHARES[name] ?? 1);
} while (performance.now() < until);

console.table(
  Object.fromEntries(tallies.map(({ name, read, refused, faults }) => [name, { read, refused, faults }])),
);
process.exitCode = signatures.size > 0 ? 1 : 0;
