/** An expected failure, in words that a user can act on. */
export interface Failure {
  ok: false;
  message: string;
}

export type Result<T> = { ok: true; value: T } | Failure;

export function succeed<T>(value: T): Result<T> {
  return { ok: true, value };
}

export function fail(message: string): Failure {
  return { ok: false, message };
}
