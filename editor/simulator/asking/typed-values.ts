import { cast, type Variables } from "../../../expression-lang/index.ts";
import type { Json, JsonObject } from "../../../utils/json.ts";
import { readJson } from "../../../engine/document/read-json.ts";
import type { ExtractionField } from "../../../engine/call/request.ts";

/** What is typed in each field, by name. A Map, because `__proto__` is an ordinary variable name. */
export type Typed = ReadonlyMap<string, string>;

/** Omits empty fields. A value that does not fit its type is passed as text, like a model's mistake. */
export function valuesFrom(wanted: readonly ExtractionField[], typed: Typed): Variables {
  return Object.fromEntries(
    wanted.flatMap(({ name, type }) => {
      const text = typed.get(name)?.trim() ?? "";
      const value = cast(text, type);
      return text === "" ? [] : [[name, value.ok ? value.value : text]];
    }),
  );
}

/** Parses a tool argument. Invalid JSON is passed as text. */
export function argumentFrom({ type }: JsonObject, text: string): Json {
  if (type === "string") return text;
  const read = readJson(text);
  return read.ok ? (read.value as Json) : text;
}

export function argumentText(value: Json): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
