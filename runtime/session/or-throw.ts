import type { Result } from "../../utils/result.ts";

/** For a program that cannot go on without the value. */
export function orThrow<T>(result: Result<T>): T {
  if (!result.ok) throw new Error(result.message);
  return result.value;
}
