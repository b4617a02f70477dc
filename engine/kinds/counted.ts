/** Such as "1 digit" or "2,000 steps". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  // A locale would round a fraction, and a message about a limit must quote it whole.
  const figure = count >= 1000 && Number.isInteger(count) ? count.toLocaleString("en") : count;
  return `${figure} ${count === 1 ? noun : plural}`;
}

/** A field's unit, which is written in the plural, as it reads after `value`. */
export function unitAfter(value: number | undefined, unit: string): string {
  return value === 1 ? unit.replace(/s\b/, "") : unit;
}
