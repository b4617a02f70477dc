/** Truncates to at most `length` UTF-16 units, without splitting a surrogate pair. */
export function cutText(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, length).replace(/[\uD800-\uDBFF]$/, "");
}

/** The first words of a text, on one line. */
export function excerpt(text: string, length = 120): string {
  const line = cutText(text.trim(), length * 2).replace(/\s+/g, " ");
  return line.length > length ? `${cutText(line, length - 1).trimEnd()}…` : line;
}

/** Such as "1 digit" or "2,000 steps". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  // A locale would round a fraction, and a message about a limit must quote it whole.
  const figure = count >= 1000 && Number.isInteger(count) ? count.toLocaleString("en") : count;
  return `${figure} ${count === 1 ? noun : plural}`;
}

/** A plural unit, made singular if `value` is 1. */
export function unitAfter(value: number | undefined, unit: string): string {
  return value === 1 ? unit.replace(/s\b/, "") : unit;
}
