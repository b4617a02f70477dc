import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { decodeText } from "../../utils/decode-text.ts";
import { FILE_LIMITS } from "../../engine/document/limits.ts";
import { fail, succeed, type Failure, type Result } from "../../utils/result.ts";
import { describeFileFault, replaceFile } from "./replace-file.ts";

export interface ServedFile {
  path: string;
  /** A project, which edits are saved to. Any other file is only imported. */
  native: boolean;
}

function revisionOf(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** A file that cannot be read has a revision too, so that replacing it takes a decision. */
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

/** Gives the new revision. It is synchronous, so that no other save can come between the check and the write. */
export function saveServedFile(
  path: string,
  text: string,
  expected: unknown,
): Result<string> | (Failure & { changed: true }) {
  const revision = revisionOf(text);
  // A repeated request, whose first answer was lost, finds its own text.
  const unchanged = (): boolean => [expected, revision].includes(readServedFile(path).revision);
  try {
    if (replaceFile(path, text, unchanged)) return succeed(revision);
  } catch (error) {
    return fail(describeFileFault(error));
  }
  return { ...fail(`${basename(path)} was changed on disk while it was open here.`), changed: true };
}
