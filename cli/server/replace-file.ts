import {
  accessSync,
  chmodSync,
  constants,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";

const CAUSES: Record<string, string> = {
  ENOENT: "There is no such file or folder.",
  EISDIR: "It is a folder, not a file.",
  ENOSPC: "The disk is full.",
  EDQUOT: "Your share of the disk is full.",
  EFBIG: "The file would be larger than this system allows.",
  EROFS: "The disk is read-only.",
  EACCES: "You do not have permission to use the file or its folder.",
  EPERM: "You do not have permission to use the file or its folder.",
};

export function describeFileFault(error: unknown): string {
  const { code = "", message } = error as NodeJS.ErrnoException;
  return CAUSES[code] ?? message;
}

/**
 * Replaces a file atomically, keeping its permissions and any symlink to it.
 * `mayReplace` is checked just before the rename. File system errors are thrown.
 */
export function replaceFile(path: string, text: string, mayReplace: () => boolean = () => true): boolean {
  const mode = statSync(path, { throwIfNoEntry: false })?.mode;
  const target = mode === undefined ? path : realpathSync(path);
  // A rename would succeed even over a read-only file.
  if (mode !== undefined) accessSync(target, constants.W_OK);
  const draft = join(dirname(target), `.${basename(target)}.${process.pid}.tmp`);
  try {
    writeFileSync(draft, text, { mode, flush: true });
    if (mode !== undefined) chmodSync(draft, mode);
    if (!mayReplace()) return false;
    renameSync(draft, target);
    return true;
  } finally {
    rmSync(draft, { force: true });
  }
}
