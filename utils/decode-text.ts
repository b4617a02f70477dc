import { fail, succeed, type Result } from "./result.ts";

/** Refuses other encodings: a guess would spoil accented letters, and a save would keep them spoilt. */
export function decodeText(bytes: Uint8Array | ArrayBuffer): Result<string> {
  try {
    return succeed(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    return fail("The file is not UTF-8 text. Save it as UTF-8 and try again.");
  }
}
