import { IANAZone } from "luxon";
import {
  hasPlaceholder,
  nameProblem,
  type Placeholder,
  placeholdersIn,
  replacePlaceholders,
  toVariableName,
  type ValueType,
} from "../../../expression-lang/index.ts";
import type { Json } from "../../../utils/json.ts";
import type { Variable } from "../../../engine/document/project.ts";
import { objectOf, textOf } from "../../../utils/loose-json.ts";
import { UniqueNames } from "../../../utils/unique-names.ts";
import { retellInfo, type RetellInfo } from "../source-info.ts";
import { SYSTEM_FACTS, ZONED_NAME } from "../dialect.ts";

/** Retell fills these in from the contact or the call, and Callboard has no fact for them. */
const SUPPLIED = ["first_name", "last_name", "do_not_call", "session_duration"];

function wordsIn(json: string): Set<string> {
  return new Set([
    ...placeholdersIn(json).map(({ name }) => name),
    ...(json.match(/(?<="|dv\.)[\p{L}\p{N}_]+/gu) ?? []),
  ]);
}

interface Seen {
  name: string;
  types: Set<ValueType>;
  initial?: string;
}

/** Retell declares no variables, so they are gathered from every place that reads or sets one. */
export class VariableReader {
  readonly #seen = new Map<string, Seen>();
  readonly #earlier: readonly Variable[];
  readonly #names: UniqueNames;
  readonly #file: Json;
  #words: Set<string> | undefined;

  constructor(earlier: readonly Variable[], file: Json) {
    this.#earlier = earlier;
    this.#file = file;
    this.#names = new UniqueNames(
      earlier.map(({ name }) => name),
      "_",
    );
    for (const variable of earlier)
      this.#seen.set(retellInfo(variable)?.id ?? variable.name, { name: variable.name, types: new Set() });
  }

  #see(written: string): Seen {
    const original = written.trim();
    let seen = this.#seen.get(original);
    if (!seen) {
      let name = toVariableName(original);
      if (nameProblem(original)) {
        // A variable that already has the legal form of this name keeps it.
        this.#words ??= wordsIn(JSON.stringify(this.#file));
        if (this.#words.has(name)) name += "_2";
      }
      seen = { name: name === "__proto__" ? name : this.#names.take(name), types: new Set() };
      this.#seen.set(original, seen);
    }
    return seen;
  }

  /** The legal name of a variable that is read. */
  read(original: string): string {
    return this.#see(original).name;
  }

  set(original: string, type: ValueType): string {
    const seen = this.#see(original);
    seen.types.add(type);
    return seen.name;
  }

  defaults(values: Json | undefined): void {
    for (const [original, value] of Object.entries(objectOf(values))) {
      if (value === null || value === undefined) continue;
      const seen = this.#see(original);
      seen.types.add("text");
      seen.initial = typeof value === "string" ? value : JSON.stringify(value);
    }
  }

  /** A text with every placeholder's name made legal. */
  template(value: Json | undefined): string {
    const legal = ({ type, name }: Placeholder, written: string): string =>
      type === "secret" || this.read(name) === name ? written : `{{${this.read(name)}}}`;
    return replacePlaceholders(textOf(value), legal, { nested: true });
  }

  declarations(home: string, isChat: boolean): Variable[] {
    const fresh = new Map([...this.#seen].map(([original, seen]) => [seen.name, { original, ...seen }]));
    const earlier = this.#earlier.map((variable): Variable => {
      const types = [...(fresh.get(variable.name)?.types ?? [])];
      fresh.delete(variable.name);
      return types.every((type) => type === variable.type) ? variable : { ...variable, type: "any" };
    });
    const added = [...fresh.values()].map(({ original, name, types, initial }): Variable => {
      const info: RetellInfo = name === original ? { home, named: name } : { home, id: original, of: name };
      const system = types.size === 0 ? systemVariable(original, isChat) : undefined;
      if (system) return { name, type: "text", ...system, origin: { retell: { ...info, role: "system" } } };
      const type = types.size > 1 ? "any" : ([...types][0] ?? "text");
      return { name, type, ...(initial !== undefined && { initial, input: true }), origin: { retell: info } };
    });
    return [...earlier, ...added];
  }
}

function systemVariable(original: string, isChat: boolean): Partial<Variable> | undefined {
  if (original === "session_type") return { initial: isChat ? "chat" : "voice" };
  if (original === "call_type") return { initial: "phone_call" };
  if (SUPPLIED.includes(original)) return { input: true };
  const [, plain = "", zone = ""] = ZONED_NAME.exec(original) ?? [];
  const isZone = zone !== "" && IANAZone.isValidZone(zone);
  const fact = SYSTEM_FACTS.get(isZone || hasPlaceholder(zone) ? plain : original);
  if (!fact) return undefined;
  const type = fact === "hour" || fact === "duration_ms" ? "number" : "text";
  return { fact, type, ...(isZone && { timezone: zone }) };
}
