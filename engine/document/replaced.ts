/** The entries that have taken another's place, each beside that one. Nothing if the lists differ in length. */
export function replacedIn<T>(now: readonly T[], before: readonly T[]): [now: T, before: T][] | undefined {
  if (now.length !== before.length) return undefined;
  const pairs: [T, T][] = [];
  for (let index = 0; now !== before && index < now.length; index++)
    if (now[index] !== before[index]) pairs.push([now[index] as T, before[index] as T]);
  return pairs;
}
