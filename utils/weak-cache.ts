/** Derived data, kept for as long as the immutable object that it was derived from. */
export class WeakCache<K extends object, V> {
  readonly #values = new WeakMap<K, V>();

  /** The value for `key`, from `derive` the first time that it is asked for. */
  get(key: K, derive: (key: K) => V): V {
    let value = this.#values.get(key);
    if (value === undefined && !this.#values.has(key)) this.#values.set(key, (value = derive(key)));
    return value as V;
  }
}
