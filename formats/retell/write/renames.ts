import { replacePlaceholders } from "../../../expression-lang/index.ts";
import { isJsonObject, isSame, type Json, type JsonObject, mapTexts } from "../../../utils/json.ts";
import { listOf } from "../../../utils/loose-json.ts";
import type { RetellInfo } from "../source-info.ts";
import { BARE_NAME, WRITTEN_OUT } from "../dialect.ts";
import type { RetellWriter } from "./writer.ts";

type Renames = ReadonlyMap<string, string>;

const IN_CODE = /(?<=\bdv\??\.)[\p{L}\p{N}_]+|(?<=\bdv\[["'])[^"']+/gu;

function respelled(written: string, renames: Renames): string {
  const name = written.trim();
  return written.replace(name, () => renames.get(name) ?? name);
}

function renamed(value: Json, renames: Renames): Json {
  return mapTexts(value, (text, key) =>
    key === "code"
      ? text.replace(IN_CODE, (name) => respelled(name, renames))
      : replacePlaceholders(text, (_, written) => `{{${respelled(written.slice(2, -2), renames)}}}`),
  );
}

/** Applies variable renames to the text that the editor's rename skips: restored fields, descriptions and code. */
export function withRenames({ project, variables }: RetellWriter, file: Json): Json {
  const inUse = new Set(project.variables.map(({ name }) => variables.nameOf(name)));
  const renames = new Map([...variables.renames].filter(([old]) => !inUse.has(old)));
  return renames.size > 0 ? renamed(file, renames) : file;
}

function withBareName(equation: Json, renames: Renames): Json {
  const left = typeof equation === "string" ? WRITTEN_OUT.exec(equation.slice(0, 2000))?.[1] : undefined;
  if (typeof equation === "string" && left !== undefined && BARE_NAME.test(left))
    return respelled(left, renames) + equation.slice(left.length);
  return isJsonObject(equation) && typeof equation.left === "string" && BARE_NAME.test(equation.left)
    ? { ...equation, left: respelled(equation.left, renames) }
    : equation;
}

/** An imported edge with its equations as the file wrote them, if nothing but their variables' names has changed. */
export function withOriginalEquations(
  writer: RetellWriter,
  info: RetellInfo | undefined,
  edge: JsonObject,
  isCopy: boolean,
): JsonObject | undefined {
  const { renames, importedNames } = writer.variables;
  const test = edge.transition_condition;
  if (!info?.residue || writer.measures(info) || renames.size === 0) return undefined;
  if (!isJsonObject(test) || test.type !== "equation") return undefined;
  const before = renamed(test, importedNames);
  // Another variable may have taken an old name since.
  if (!isSame(renamed(before, renames), test)) return undefined;
  const restored = writer.restore(info, { ...edge, transition_condition: before }, isCopy);
  if (restored.transition_condition === before) return undefined;
  const original = renamed(restored.transition_condition ?? null, renames);
  if (!isJsonObject(original) || !Array.isArray(original.equations)) return undefined;
  const equations = listOf(original.equations).map((equation) => withBareName(equation, renames));
  return { ...restored, transition_condition: { ...original, equations } };
}
