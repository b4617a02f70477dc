import { appendFileSync, existsSync } from "node:fs";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { Client, Transaction } from "@libsql/client/sqlite3";
import { fail, succeed, type Result } from "../../utils/result.ts";

const TABLES = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  CREATE TABLE IF NOT EXISTS contacts (id TEXT PRIMARY KEY, record TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS contact_keys (key TEXT NOT NULL, contact TEXT NOT NULL, PRIMARY KEY (key, contact));
  CREATE INDEX IF NOT EXISTS keys_by_contact ON contact_keys (contact);
  CREATE TABLE IF NOT EXISTS bookings (id TEXT PRIMARY KEY, calendar TEXT NOT NULL, start INTEGER NOT NULL, record TEXT NOT NULL);
  CREATE INDEX IF NOT EXISTS bookings_by_start ON bookings (calendar, start);
`;

/** SQLite's busy timeout blocks the event loop, so it is short, and longer waits are asynchronous retries. */
const BLOCKING_MILLISECONDS = 20;
const PATIENCE_MILLISECONDS = 10_000;

/** One SQLite file, which other processes may be using too. It is opened when first used. */
export class Database {
  readonly #path: string;
  #client: Client | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(path: string) {
    this.#path = path;
  }

  async open(): Promise<Result<null>> {
    try {
      return succeed(await this.transaction("read", async () => null));
    } catch (error) {
      return fail(
        `${this.#path} cannot be used for contacts and bookings (${(error as Error).message}). Set the database option to a file that can be written.`,
      );
    }
  }

  /** Transactions run one at a time. `work` is retried if another process had the lock. */
  transaction<T>(mode: "read" | "write", work: (transaction: Transaction) => Promise<T>): Promise<T> {
    const until = performance.now() + PATIENCE_MILLISECONDS;
    const done = this.#queue.then(async () => {
      for (;;) {
        try {
          return await this.#attempt(mode, work);
        } catch (error) {
          // A statement that failed is not reset, and would make its connection's next commit fail.
          this.#disconnect();
          const busy = String((error as { code?: unknown }).code).startsWith("SQLITE_BUSY");
          if (!busy || performance.now() > until) throw error;
          await sleep(BLOCKING_MILLISECONDS * (1 + Math.random()));
        }
      }
    });
    // SQLite runs on this thread, so yield to the event loop between transactions.
    this.#queue = Promise.allSettled([done]).then(() => nextTurn());
    return done;
  }

  async #attempt<T>(mode: "read" | "write", work: (transaction: Transaction) => Promise<T>): Promise<T> {
    if (!this.#client) {
      const { createClient } = await import("@libsql/client/sqlite3");
      // Owner-only, because it holds personal data. Opening and closing an existing file would drop our POSIX locks on it.
      if (!existsSync(this.#path)) appendFileSync(this.#path, "", { mode: 0o600 });
      const url = pathToFileURL(this.#path).href;
      this.#client = createClient({ url, concurrency: 1, timeout: BLOCKING_MILLISECONDS });
      await this.#client.executeMultiple(TABLES);
    }
    const transaction = await this.#client.transaction(mode);
    try {
      const result = await work(transaction);
      await transaction.commit();
      return result;
    } finally {
      transaction.close();
    }
  }

  #disconnect(): void {
    this.#client?.close();
    this.#client = undefined;
  }

  async close(): Promise<void> {
    await this.#queue;
    this.#disconnect();
  }
}
