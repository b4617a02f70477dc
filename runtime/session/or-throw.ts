import type { Result } from "../../utils/result.ts";

/** Unwraps a result, or throws its message. */
export function orThrow<T>(result: Result<T>): T {
  if (!result.ok) throw new Error(result.message);
  return result.value;
}
