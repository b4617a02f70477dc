import { IANAZone } from "luxon";
import type { Variable } from "../../../engine/document/project.ts";
import {
  hasPlaceholder,
  placeholdersIn,
  toVariableName,
  type ValueType,
} from "../../../expression-lang/index.ts";
import { asText } from "../../../utils/json-text.ts";
import type { Json } from "../../../utils/json.ts";
import { objectOf } from "../../../utils/loose-json.ts";
import { VariableReader } from "../../toolkit/import/variables.ts";
import { RETELL, ZONED_NAME } from "../dialect.ts";
import type { RetellInfo } from "../source-info.ts";

/** Retell declares no variables, so each is declared when first seen, and typed by what sets it. */
export class RetellVariableReader extends VariableReader {
  /** The id of the Agent step whose file holds the variables' defaults. */
  home = "";
  readonly #isChat: boolean;
  /** The words in the file that may name a variable: in a placeholder, at the start of a string, or in code. */
  readonly #words: ReadonlySet<string>;
  readonly #existing: ReadonlySet<string>;
  readonly #assigned = new Set<string>();

  constructor(existing: readonly Variable[], file: Json, isChat = false) {
    super(RETELL, existing);
    const text = JSON.stringify(file);
    const unbraced = text.match(/(?<="|dv\.)[\p{L}\p{N}_]+/gu) ?? [];
    this.#words = new Set([...placeholdersIn(text).map(({ name }) => name), ...unbraced]);
    this.#existing = new Set(this.declared.keys());
    this.#isChat = isChat;
  }

  /** A variable that already has the legal form of this name keeps it, as code refers to it by that name. */
  protected override legalName(theirs: string): string {
    const name = toVariableName(theirs);
    return this.#words.has(name) ? `${name}_2` : name;
  }

  protected override builtIn(theirs: string): Partial<Variable> | undefined {
    if (theirs === "session_type") return { initial: this.#isChat ? "chat" : "voice" };
    if (theirs === "call_type") return { initial: "phone_call" };
    const [, plain = "", zone = ""] = ZONED_NAME.exec(theirs) ?? [];
    if (zone !== "" && IANAZone.isValidZone(zone)) return { ...super.builtIn(plain), timezone: zone };
    return super.builtIn(hasPlaceholder(zone) ? plain : theirs);
  }

  #info(theirs: string, name: string): RetellInfo {
    const { home } = this;
    return name === theirs ? { home, named: name } : { home, id: theirs, of: name };
  }

  protected override describe(theirs: string, name: string): Partial<Variable> {
    const builtIn = this.builtIn(theirs);
    const retell = { ...this.#info(theirs, name), ...(builtIn && { role: "system" }) };
    return { type: "text", ...builtIn, origin: { retell } };
  }

  override nameOf(theirs: string): string {
    return super.nameOf(theirs.trim());
  }

  /** Records that the file sets a variable, which is then no built-in one whatever its name. */
  assign(theirs: string, type: ValueType): string {
    const name = this.nameOf(theirs);
    if (!this.#existing.has(name) && !this.#assigned.has(name))
      this.declared.set(name, { name, type, origin: { retell: this.#info(theirs.trim(), name) } });
    else if (this.declared.get(name)?.type !== type) this.declare(name, { type: "any" });
    this.#assigned.add(name);
    return name;
  }

  defaults(values: Json | undefined): void {
    for (const [theirs, value = null] of Object.entries(objectOf(values))) {
      if (value !== null && !this.#existing.has(this.assign(theirs, "text")))
        this.declareInput(theirs, asText(value));
    }
  }
}
