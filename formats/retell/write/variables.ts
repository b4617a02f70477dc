import { VariableWriter } from "../../toolkit/export/variables.ts";
import { toText, type ValueType } from "../../../expression-lang/index.ts";
import { assignmentsOf, type KnownVariable } from "../../../engine/kinds/variable-scope.ts";
import { type JsonObject, recordOf } from "../../../utils/json.ts";
import { allSteps } from "../../../engine/document/lookup.ts";
import type { ProjectContext } from "../../../engine/kinds/kind.ts";
import { destinationUsages, libraryUsages, usagesOf, variablesReadBy } from "../../../engine/kinds/usages.ts";
import { UniqueNames } from "../../../utils/unique-names.ts";
import { retellInfo } from "../source-info.ts";
import { RETELL, ZONED_NAME } from "../dialect.ts";

/** Adds how variables are held in Retell, where every value is text and nothing can be unset. */
export class RetellVariableWriter extends VariableWriter {
  /** Each renamed variable's name now, by its name in the imported file. */
  readonly renames = new Map<string, string>();
  /** The inverse of `renames`. */
  readonly importedNames = new Map<string, string>();
  readonly #fresh: UniqueNames;
  readonly #read = new Set<string>();
  /** Retell would speak an unset variable's braces, so these start as empty text, which stands for unset. */
  readonly #blank = new Set<string>();
  readonly #computed = new Set<string>();

  constructor(ctx: ProjectContext) {
    super(ctx, RETELL);
    const { project, catalog } = ctx;
    this.#fresh = new UniqueNames(this.known.keys(), "_");
    for (const variable of project.variables) {
      const { id, named = id } = retellInfo(variable) ?? {};
      const now = this.nameOf(variable.name);
      if (named === undefined || named === now) continue;
      this.renames.set(named, now);
      this.importedNames.set(now, named);
    }
    const usages = [
      ...allSteps(project).flatMap((step) => usagesOf(catalog, step)),
      ...project.library.flatMap((item) => libraryUsages(catalog, item)),
      ...project.destinations.flatMap(destinationUsages),
    ];
    for (const usage of usages) {
      for (const name of usage.applies ? variablesReadBy(usage) : []) {
        this.#read.add(name);
        const known = this.known.get(name);
        const isOurs = known && !retellInfo(known.declared) && !known.declared?.fact;
        if (usage.type === "template" && isOurs && !this.hasValue(name)) this.#blank.add(name);
      }
    }
    for (const step of allSteps(project))
      for (const { name, source } of assignmentsOf(ctx, step)) if (source) this.#computed.add(name);
  }

  /** A name for a variable that only the export needs. */
  invent(wanted: string): string {
    return this.#fresh.take(wanted);
  }

  typeOf(name: string): ValueType | "any" {
    return this.known.get(name)?.type ?? "any";
  }

  isRead(name: string): boolean {
    return this.#read.has(name);
  }

  isBlankWhenUnset(name: string): boolean {
    return this.#blank.has(name);
  }

  /** Whether empty text could be a value of its own as well as standing for unset. */
  isAmbiguous(name: string): boolean {
    return this.#blank.has(name) && this.#computed.has(name) && this.typeOf(name) === "text";
  }

  isImported(name: string): boolean {
    return retellInfo(this.known.get(name)?.declared) !== undefined;
  }

  /** Whether it has a value from the start of every call. */
  hasValue(name: string): boolean {
    return (this.known.get(name)?.declared?.initial ?? null) !== null;
  }

  protected override factName(known: KnownVariable): string | undefined {
    const { name, declared, setBy } = known;
    if (!declared?.fact || setBy.length > 0 || RETELL.facts.get(name) === declared.fact) return undefined;
    const system = super.factName(known);
    const zoned = `${system}_${declared.timezone}`;
    return declared.timezone && ZONED_NAME.test(zoned) ? zoned : system;
  }

  placeholder(name: string): string {
    return `{{${this.nameOf(name)}}}`;
  }

  /** An agent's `default_dynamic_variables`. A Retell agent has one channel, so that fact is a constant. */
  defaults(agentId: string | undefined, channel: string): JsonObject | undefined {
    const entries = [...this.known.values()].flatMap(({ name, declared }) => {
      const info = retellInfo(declared);
      const isSystem = info?.role === "system" && (name === "session_type" || name === "call_type");
      if (isSystem || (info?.home !== undefined && info.home !== agentId && !this.#blank.has(name)))
        return [];
      const value =
        declared?.initial ?? (declared?.fact === "channel" ? channel : this.#blank.has(name) ? "" : null);
      return value === null ? [] : [[this.nameOf(name), toText(value)] as const];
    });
    return recordOf(entries);
  }
}
