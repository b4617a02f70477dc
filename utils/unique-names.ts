/** A second "Say" is "Say 2", so that pickers, problems and transcripts can tell them apart. */
export function freeName(preferred: string, isTaken: (name: string) => boolean, separator = " "): string {
  let name = preferred;
  for (let count = 2; isTaken(name); count++) name = `${preferred}${separator}${count}`;
  return name;
}

/** Allocates unique names by numbering repeats. Deterministic: the same requests give the same names. */
export class UniqueNames {
  readonly #taken: Set<string>;
  readonly #counts = new Map<string, number>();
  readonly #separator: string;

  constructor(taken: Iterable<string> = [], separator = "-") {
    this.#taken = new Set(["", "__proto__", ...taken]);
    this.#separator = separator;
  }

  has(name: string): boolean {
    return this.#taken.has(name);
  }

  take(preferred: string): string {
    let name = preferred;
    let count = this.#counts.get(preferred) ?? 1;
    while (this.#taken.has(name)) name = `${preferred}${this.#separator}${++count}`;
    this.#counts.set(preferred, count);
    this.#taken.add(name);
    return name;
  }
}
