import type { Project, Variable } from "../../../engine/document/project.ts";
import { projectVariables } from "../../../engine/kinds/variable-scope.ts";
import {
  nameProblem,
  replacePlaceholders,
  toVariableName,
  type ValueType,
} from "../../../expression-lang/index.ts";
import { catalog } from "../../../nodes/index.ts";
import type { Json, JsonObject } from "../../../utils/json.ts";
import { listOf, textOf } from "../../../utils/loose-json.ts";
import { UniqueNames } from "../../../utils/unique-names.ts";
import type { Dialect } from "../dialect.ts";
import { sourceInfo } from "../source-info.ts";

/** A row of Extract or Collect. */
export type ExtractionRow = { variable: string; type: ValueType; description: string; choices: string[] };

/** Gives a file's variables legal, distinct names, and gathers their declarations. */
export class VariableReader {
  protected readonly declared: Map<string, Variable>;
  readonly #dialect: Dialect;
  readonly #names: UniqueNames;
  /** Our name for each of the vendor's. */
  readonly #ours = new Map<string, string>();

  constructor(dialect: Dialect, existing: readonly Variable[]) {
    this.#dialect = dialect;
    this.declared = new Map(existing.map((variable) => [variable.name, variable]));
    this.#names = new UniqueNames(this.declared.keys(), "_");
    for (const variable of existing) {
      const { name, id } = sourceInfo(variable, dialect);
      this.#ours.set(textOf(name ?? id ?? variable.name), variable.name);
    }
  }

  /** The name to try for one that is illegal here. */
  protected legalName(theirs: string): string {
    return toVariableName(theirs.slice(0, 60));
  }

  /** What one of the vendor's built-in variables is here. */
  protected builtIn(theirs: string): Partial<Variable> | undefined {
    const fact = this.#dialect.facts.get(theirs);
    if (fact) return { fact, type: fact === "hour" || fact === "duration_ms" ? "number" : "text" };
    return this.#dialect.supplies?.test(theirs) ? { input: true } : undefined;
  }

  /** The declaration that a variable needs as soon as it is seen, if it needs one. */
  protected describe(theirs: string, name: string): Partial<Variable> | undefined {
    const builtIn = this.builtIn(theirs);
    return name === theirs ? builtIn : { ...builtIn, origin: { [this.#dialect.id]: { name: theirs } } };
  }

  /** Our name for one of the file's variables. */
  nameOf(theirs: string): string {
    const known = this.#ours.get(theirs);
    if (known) return known;
    const wanted = nameProblem(theirs) ? this.legalName(theirs) : theirs;
    // UniqueNames reserves it for ids, but it is an ordinary name for a variable.
    const name = wanted === "__proto__" ? wanted : this.#names.take(wanted);
    this.#ours.set(theirs, name);
    const fields = this.describe(theirs, name);
    if (fields) this.declare(name, fields);
    return name;
  }

  declare(name: string, fields: Partial<Variable>): void {
    this.declared.set(name, { name, type: "any", ...this.declared.get(name), ...fields });
  }

  /** Declares a variable that whoever starts the call supplies. A list or an object cannot be its starting value. */
  declareInput(theirs: string, initial: Json = null): void {
    this.declare(this.nameOf(theirs), { input: true, ...(typeof initial !== "object" && { initial }) });
  }

  /** A text with our names in its placeholders. `locals` are a tool's arguments, which are left alone. */
  template(text: Json | undefined, locals?: ReadonlySet<string>): string {
    const dialect = this.#dialect;
    return replacePlaceholders(
      textOf(text),
      ({ type, name }, written) => {
        if (type === "secret" || locals?.has(name)) return written;
        const ours = this.nameOf(name);
        return ours === name && dialect.keepsSpacing ? written : `{{${ours}}}`;
      },
      dialect,
    );
  }

  extractionRow(theirs: string, { type, description, enum: allowed }: JsonObject): ExtractionRow {
    return {
      variable: this.nameOf(theirs),
      type: type === "number" || type === "integer" ? "number" : type === "boolean" ? "boolean" : "text",
      description: this.template(description),
      choices: listOf(allowed).filter((choice) => typeof choice === "string"),
    };
  }

  /** A variable that the file reads and never sets is declared too, so that the checker warns instead of failing. */
  declarations(project: Project): Variable[] {
    const known = projectVariables({
      project: { ...project, variables: [...this.declared.values()] },
      catalog,
    });
    for (const name of this.#ours.values()) if (!known.has(name)) this.declare(name, {});
    return [...this.declared.values()];
  }
}
