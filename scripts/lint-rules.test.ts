import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT } from "./npm.mjs";

const importing = (path) => `export { thing } from "${path}";`;
const using = (code) => `export const thing = ${code};`;

const CASES = [
  ["expression-lang/up.ts", importing("../engine/index.ts"), "no-restricted-imports"],
  ["expression-lang/package.ts", importing("zod"), "no-restricted-imports"],
  ["engine/run/up.ts", importing("../../nodes/index.ts"), "no-restricted-imports"],
  ["engine/run/up.test.ts", importing("../../nodes/index.ts"), "no-restricted-imports"],
  ["engine/run/up.testing.ts", importing("../../nodes/index.ts"), "no-restricted-imports"],
  ["engine/run/far.test.ts", importing("../../formats/index.ts"), "no-restricted-imports"],
  ["nodes/say/up.ts", importing("../../formats/index.ts"), "no-restricted-imports"],
  ["nodes/say/down.ts", importing("../../engine/index.ts"), undefined],
  ["formats/across.ts", importing("../runtime/index.ts"), "no-restricted-imports"],
  ["runtime/react.ts", importing("react"), "no-restricted-imports"],
  ["editor/across.ts", importing("../cli/main.ts"), "no-restricted-imports"],
  ["engine/files.ts", importing("node:fs"), "no-nodejs-modules"],
  ["nodes/page.ts", using("document.title"), "no-undef"],
  ["nodes/timer.ts", using("setTimeout"), "no-undef"],
  ["formats/process.ts", using("process.env"), "no-undef"],
  ["formats/copy.ts", using("structuredClone<Record<string, URL>>({})"), undefined],
  ["engine/clock.ts", using("Date.now()"), "no-restricted-properties"],
  ["formats/chance.ts", using("Math.random()"), "no-restricted-properties"],
  ["formats/free.test.ts", importing("node:fs") + "export const now = [Date.now(), process.env];", undefined],
  ["runtime/clock.ts", using("Date.now()"), undefined],
  ["cli/code.ts", using('eval("1")'), "no-eval"],
  ["cli/floating.test.ts", "export async function run() { await run(); run(); }", "no-floating-promises"],
  [
    "editor/hook.tsx",
    'import { useId } from "react"; export function Card({ on }: { on: boolean }) { return on ? useId() : null; }',
    "rules-of-hooks",
  ],
];

const folder = mkdtempSync(join(tmpdir(), "callboard-lint-"));
let diagnostics;

beforeAll(() => {
  cpSync(join(ROOT, ".oxlintrc.json"), join(folder, ".oxlintrc.json"));
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"), "junction");
  for (const [file, code] of CASES) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), code);
  }
  const linter = join(ROOT, "node_modules/oxlint/bin/oxlint");
  const { stdout } = spawnSync(process.execPath, [linter, "--format=json", ...CASES.map(([file]) => file)], {
    cwd: folder,
    encoding: "utf8",
  });
  ({ diagnostics } = JSON.parse(stdout));
});

afterAll(() => rmSync(folder, { recursive: true }));

test.each(CASES)("%s with %s breaks %s", (file, _, rule) => {
  const broken = diagnostics.filter(({ filename }) => join(filename) === join(file)).map(({ code }) => code);
  expect(broken).toEqual(rule ? expect.arrayContaining([expect.stringContaining(rule)]) : []);
});
