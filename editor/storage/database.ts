import { openDB, type DBSchema, type IDBPDatabase, type IDBPTransaction } from "idb";

/** A project's latest state: the version `base` with `patch` applied. A save rewrites only this. */
export interface Head {
  id: string;
  name: string;
  steps: number;
  savedAt: number;
  /** Incremented on each save, for optimistic concurrency between tabs. */
  revision: number;
  writer: string;
  base: number;
  patch: string;
}

export type VersionReason = "created" | "automatic" | "kept" | "before-restore" | "before-disk" | "from-disk";

/** The whole project as it was at one revision. */
export interface Version {
  project: string;
  revision: number;
  savedAt: number;
  reason: VersionReason;
  name: string;
  steps: number;
}

/** Ties a file on disk to the project that holds its history in this browser. */
export interface FileLink {
  path: string;
  project: string;
  /** The fingerprint of the last content that the file and the browser had in common. */
  agreed: string;
}

interface Stores extends DBSchema {
  heads: { key: string; value: Head };
  versions: { key: [string, number]; value: Version };
  /** Each version's JSON, in its own store so that listing versions does not read it. */
  texts: { key: [string, number]; value: string };
  files: { key: string; value: FileLink };
}

const STORES = ["heads", "versions", "texts", "files"] as const;
export type Transaction<Mode extends IDBTransactionMode = "readonly" | "readwrite"> = IDBPTransaction<
  Stores,
  typeof STORES,
  Mode
>;

export const STORE_VERSION = 1;

let connection: Promise<IDBPDatabase<Stores>> | undefined;

function connect(): Promise<IDBPDatabase<Stores>> {
  return openDB<Stores>("callboard", STORE_VERSION, {
    upgrade(database) {
      database.createObjectStore("heads", { keyPath: "id" });
      database.createObjectStore("versions", { keyPath: ["project", "revision"] });
      database.createObjectStore("texts");
      database.createObjectStore("files", { keyPath: "path" });
    },
  });
}

/** Runs `work` atomically. Rethrows the browser's error. */
export async function transact<Mode extends "readonly" | "readwrite", T>(
  mode: Mode,
  work: (transaction: Transaction<Mode>) => Promise<T>,
): Promise<T> {
  let transaction: Transaction<Mode>;
  try {
    transaction = (await (connection ??= connect())).transaction(STORES, mode);
  } catch (error) {
    // The browser closes the connection when site data is cleared. The next try opens another.
    connection = undefined;
    throw error;
  }
  const done = transaction.done.then(
    () => true,
    () => false,
  );
  try {
    const result = await work(transaction);
    await transaction.done;
    return result;
  } catch (error) {
    try {
      transaction.abort();
    } catch {
      // The transaction has already finished.
    }
    await done;
    throw transaction.error ?? error;
  }
}

export function versionsOf(project: string): IDBKeyRange {
  return IDBKeyRange.bound([project, -Infinity], [project, Infinity]);
}

export function describeStorageFault(error: unknown): string {
  return error instanceof DOMException && error.name === "QuotaExceededError"
    ? "This browser's storage is full."
    : "This browser is not letting Callboard use its storage.";
}
