import { fail, succeed, type Result } from "./result.ts";

/** Decodes UTF-8 and refuses anything else: guessing would corrupt accented letters, and a save would persist that. */
export function decodeText(bytes: Uint8Array | ArrayBuffer): Result<string> {
  try {
    return succeed(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    return fail("The file is not UTF-8 text. Save it as UTF-8 and try again.");
  }
}
