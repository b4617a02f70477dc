import { valueAt, withValueAt } from "../../utils/json.ts";
import type { Pick } from "../run/random-call.testing.ts";
import { ODD, pathsIn } from "../../formats/damage.testing.ts";

const PIECES = [
  ...Array.from("{}[]()\"'“”\\,:.-+*/=<>!&|#%\n\t\0 \uFEFF\u202E\uD800é😀09e"),
  ..."{{|}}|{{vars.|llm:|if | then | else | and |not |null|1e999|number(|__proto__|\\u|&a |*a".split("|"),
];

/** A seeded xorshift generator, so that a failure can be reproduced. */
export function seeded(seed: number): Pick {
  let state = Math.imul(seed, 0x9e_37_79_b1) || 1;
  return <T>(options: readonly T[]): T => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return options[(state >>> 0) % options.length] as T;
  };
}

const BYTES = Array.from({ length: 256 }, (_, byte) => byte);

/** Inserts, drops, repeats or cuts off a little of the text. */
export function mutateText(text: string, pick: Pick): string {
  let result = text;
  for (let left = pick([1, 1, 2, 4]); left > 0; left--) {
    const at = ((pick(BYTES) << 16) + (pick(BYTES) << 8) + pick(BYTES)) % (result.length + 1);
    const [before, after] = [result.slice(0, at), result.slice(at)];
    const span = pick([1, 1, 3, 20]);
    result = pick([
      () => before + pick(PIECES) + after,
      () => before + pick(PIECES) + after.slice(1),
      () => before + pick(PIECES).repeat(pick([2, 300])) + after,
      () => before + after.slice(span),
      () => before + after.slice(0, span) + after,
      () => (span === 20 ? before : result),
    ])();
  }
  return result;
}

/** Replaces a few values with an edge case, corrupt text, or a value from elsewhere in the file (which mixes up links and kinds). */
export function mutateValue(file: unknown, pick: Pick): unknown {
  const paths = pathsIn(file);
  let result = file;
  for (let left = pick([1, 2, 4, 8]); left > 0; left--) {
    const path = pick(paths);
    const old = valueAt(file, path);
    const alike = paths.filter((other) => other.at(-1) === path.at(-1) || other.at(-2) === path.at(-2));
    const value = pick<() => unknown>([
      () => pick(ODD),
      () => undefined,
      () => valueAt(file, pick(alike)),
      () => valueAt(file, pick(paths.filter((other) => typeof valueAt(file, other) === typeof old))),
      () => (typeof old === "string" ? mutateText(old, pick) : typeof old === "boolean" ? !old : pick(ODD)),
    ])();
    result = withValueAt(result, path, value);
  }
  return result;
}

export function mutateFile(file: unknown, pick: Pick): string {
  return pick([true, false, false, false])
    ? mutateText(JSON.stringify(file, null, 1), pick)
    : JSON.stringify(mutateValue(file, pick));
}
