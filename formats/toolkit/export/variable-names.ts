import type { CallFact, Project } from "../../../engine/document/project.ts";
import { BUILT_IN_VARIABLES } from "../../../engine/kinds/variable-scope.ts";
import { printPlaceholder, replacePlaceholders } from "../../../expression-lang/index.ts";
import { objectOf, textOf } from "../../../utils/loose-json.ts";

/** How one vendor spells variables. */
export interface Dialect {
  /** Its key in `origin`. */
  id: string;
  /** Its own variables that tell a fact about the call. */
  facts: ReadonlyMap<string, CallFact>;
  /** The names that it fills in itself, where Callboard has no such fact. */
  supplies?: RegExp;
}

/** Writes variables as a vendor knows them, and remembers which were read. */
export class Placeholders {
  readonly #project: Project;
  readonly #names = new Map<string, string>();
  readonly #read = new Set<string>();

  constructor(project: Project, { id, facts }: Dialect) {
    this.#project = project;
    for (const { name, fact, origin } of [...BUILT_IN_VARIABLES, ...project.variables]) {
      const theirs = textOf(objectOf(origin?.[id]).name) || [...facts].find(([, told]) => told === fact)?.[0];
      if (theirs) this.#names.set(name, theirs);
    }
  }

  name(ours: string): string {
    this.#read.add(ours);
    return this.spelling(ours);
  }

  spelling(ours: string): string {
    return this.#names.get(ours) ?? ours;
  }

  text(template: string): string {
    return replacePlaceholders(template, ({ type, name }) =>
      printPlaceholder({ type, name: type === "secret" ? name : this.name(name) }),
    );
  }

  /** In the vendor's spelling. */
  read(): string[] {
    return [...this.#read].map((name) => this.#names.get(name) ?? name);
  }

  /** Facts about the call that are read, and that this vendor does not supply. */
  lostFacts(): string[] {
    return [...BUILT_IN_VARIABLES, ...this.#project.variables]
      .filter(({ name, fact }) => fact && this.#read.has(name) && !this.#names.has(name))
      .map(({ name }) => name);
  }
}
