import { isEqual } from "./json.ts";

/** Memoises a pure function of immutable data. It holds one result per key, for as long as the key is alive. */
export class WeakCache<K extends object, V> {
  readonly #entries = new WeakMap<K, { inputs: unknown[]; value: V }>();

  /** `derive(key, ...inputs)`, or the last result for this key if the inputs are structurally equal to its own. */
  get<Inputs extends unknown[]>(key: K, derive: (key: K, ...inputs: Inputs) => V, ...inputs: Inputs): V {
    let entry = this.#entries.get(key);
    if (!entry || (inputs.length > 0 && !isEqual(entry.inputs, inputs)))
      this.#entries.set(key, (entry = { inputs, value: derive(key, ...inputs) }));
    return entry.value;
  }
}

const latest = new WeakCache<object, unknown>();

/** Memoises only the latest call. For large results, which the undo history would keep alive if it held their key. */
export function memoizeLast<Inputs extends unknown[], V>(
  derive: (...inputs: Inputs) => V,
): (...inputs: Inputs) => V {
  return (...inputs) => latest.get(derive, (_, ...given: Inputs) => derive(...given), ...inputs) as V;
}
