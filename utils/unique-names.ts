/** A second "Say" is "Say 2", so that pickers, problems and transcripts can tell them apart. */
export function freeName(wanted: string, isTaken: (name: string) => boolean, separator = " "): string {
  let name = wanted;
  for (let count = 2; isTaken(name); count++) name = `${wanted}${separator}${count}`;
  return name;
}

/** Hands out names that differ, by numbering repeats. The same requests always give the same names. */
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

  take(wanted: string): string {
    let name = wanted;
    let count = this.#counts.get(wanted) ?? 1;
    while (this.#taken.has(name)) name = `${wanted}${this.#separator}${++count}`;
    this.#counts.set(wanted, count);
    this.#taken.add(name);
    return name;
  }
}
