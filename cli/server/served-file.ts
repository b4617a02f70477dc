import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { decodeText } from "../../utils/decode-text.ts";
import { FILE_LIMITS } from "../../engine/document/limits.ts";
import { fail, succeed, type Failure, type Result } from "../../utils/result.ts";
import { describeFileFault, replaceFile } from "./replace-file.ts";

export interface ServedFile {
  path: string;
  /** Whether it is a Callboard project, which edits are saved to. Any other file is only imported. */
  native: boolean;
}

function revisionOf(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** An unreadable file has a revision too, so that saving over it is a conflict for the user to resolve. */
export function readServedFile(path: string): { revision: string; text?: string; fault?: string } {
  try {
    const { size } = statSync(path);
    if (size > FILE_LIMITS.characters)
      return {
        revision: `size ${size}`,
        fault: `The file is larger than the limit of ${FILE_LIMITS.characters / 1e6} MB.`,
      };
    const bytes = readFileSync(path);
    const text = decodeText(bytes);
    return { revision: revisionOf(bytes), ...(text.ok ? { text: text.value } : { fault: text.message }) };
  } catch (error) {
    return { revision: "unreadable", fault: describeFileFault(error) };
  }
}

/** Returns the new revision. Synchronous, so that no other save can race between the check and the write. */
export function saveServedFile(
  path: string,
  text: string,
  expected: unknown,
): Result<string> | (Failure & { changed: true }) {
  const revision = revisionOf(text);
  // Idempotent: a retry after a lost response finds its own text on disk.
  const unchanged = (): boolean => [expected, revision].includes(readServedFile(path).revision);
  try {
    if (replaceFile(path, text, unchanged)) return succeed(revision);
  } catch (error) {
    return fail(describeFileFault(error));
  }
  return { ...fail(`${basename(path)} was changed on disk while it was open here.`), changed: true };
}
