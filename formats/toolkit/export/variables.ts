import type { ProjectContext } from "../../../engine/kinds/kind.ts";
import {
  BUILT_IN_VARIABLES,
  type KnownVariable,
  projectVariables,
} from "../../../engine/kinds/variable-scope.ts";
import {
  printPlaceholder,
  replacePlaceholders,
  solePlaceholder,
  templateVariables,
} from "../../../expression-lang/index.ts";
import { recordOf, type Json, type JsonObject } from "../../../utils/json.ts";
import type { Dialect } from "../dialect.ts";
import { importedName } from "../source-info.ts";

/** The variable's name, if the value is one placeholder and nothing else. */
export function soleVariable(value: Json | undefined): string | undefined {
  const sole = typeof value === "string" ? solePlaceholder(value) : undefined;
  return sole?.type === "variable" && sole.name !== "" ? sole.name : undefined;
}

/** The variables that the strings in a value read. */
export function variablesInJson(value: Json | undefined): string[] {
  if (typeof value === "string") return templateVariables(value).map(({ name }) => name);
  return typeof value === "object" && value ? Object.values(value).flatMap(variablesInJson) : [];
}

/** Spells the project's variables as a vendor knows them, and records which ones the export uses. */
export class VariableWriter {
  protected readonly known: ReadonlyMap<string, KnownVariable>;
  readonly #dialect: Dialect;
  readonly #used = new Set<string>();

  constructor(ctx: ProjectContext, dialect: Dialect) {
    this.known = projectVariables(ctx);
    this.#dialect = dialect;
  }

  /** The vendor's built-in variable for the call fact that this one reads. */
  protected factName({ name, declared }: KnownVariable): string | undefined {
    const ours = declared?.fact ?? BUILT_IN_VARIABLES.find((builtIn) => builtIn.name === name)?.fact;
    return [...this.#dialect.facts].find(([, fact]) => fact === ours)?.[0];
  }

  #vendorName(name: string): string | undefined {
    const known = this.known.get(name);
    return known?.declared && (importedName(known.declared, this.#dialect) ?? this.factName(known));
  }

  nameOf(name: string): string {
    return this.#vendorName(name) ?? name;
  }

  /** `nameOf`, for a variable that needs a value there. */
  use(name: string): string {
    this.#used.add(name);
    return this.nameOf(name);
  }

  text(template: string): string {
    return replacePlaceholders(template, (ours, written) => {
      const name = ours.type === "secret" ? ours.name : this.use(ours.name);
      return name === ours.name && this.#dialect.keepsSpacing ? written : printPlaceholder({ ...ours, name });
    });
  }

  initialValues(): JsonObject | undefined {
    return recordOf(
      [...this.known.values()].flatMap(({ name, declared }) => {
        const initial = declared?.initial ?? null;
        return initial === null ? [] : [[this.use(name), initial] as const];
      }),
    );
  }

  /** In the vendor's spelling. */
  used(): string[] {
    return [...this.#used].map((name) => this.nameOf(name));
  }

  /** The used variables that read a call fact which the vendor does not supply. */
  lostFacts(): string[] {
    return [...this.known.values()]
      .filter(({ name, declared }) => declared?.fact && this.#used.has(name) && !this.#vendorName(name))
      .map(({ name }) => name);
  }
}
