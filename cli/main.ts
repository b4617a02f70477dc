#!/usr/bin/env node
// Starts the built command. Compiling it is a third of a short command's time, so each file is loaded with the
// bytecode that the build left beside it. Node 20 has no compile cache of its own.
import { existsSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Script } from "node:vm";

const requirePackage = createRequire(import.meta.filename);

/** V8 takes bytecode from another release of Node for its own, and crashes. So each is for one executable alone. */
const RUNNER = `${process.version}-${statSync(process.execPath).size}`;

/** By the file that holds its bytecode. */
export const loaded = new Map<string, { script: Script; exports: object }>();

function load(name: string): unknown {
  if (!name.startsWith("./")) return requirePackage(name);
  const filename = join(import.meta.dirname, name);
  const bytecode = `${filename}.${RUNNER}.bin`;
  const known = loaded.get(bytecode);
  if (known) return known.exports;
  const source = `(function (exports, require, __filename) {${readFileSync(filename, "utf8")}\n})`;
  const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
  const script = new Script(source, { filename, cachedData });
  const exports = {};
  loaded.set(bytecode, { script, exports });
  (script.runInThisContext() as (...given: unknown[]) => void)(exports, load, filename);
  return exports;
}

load("./program.js");
