import { fork, type ChildProcess } from "node:child_process";
import { fileURLToPath } from "node:url";

// The build puts the script beside this module's chunk.
const SCRIPT = fileURLToPath(new URL(/* @vite-ignore */ "./sandbox-process.js", import.meta.url));
const MOST_IDLE = 2;
/** Starting Python takes a core for about a second. A burst of short jobs is served sooner by a few processes. */
const MOST_STARTING = 2;

interface Waiter {
  resolve: (child: ChildProcess) => void;
  reject: (reason: unknown) => void;
}

/** One language's sandbox processes. A job gets the first that is free, and more start while any job waits. */
export class ProcessPool {
  readonly #language: string;
  readonly #idle = new Set<ChildProcess>();
  readonly #starting = new Set<ChildProcess>();
  readonly #waiters = new Set<Waiter>();

  constructor(language: string) {
    this.#language = language;
  }

  /** Starts a process ahead of the first job. */
  warmUp(): void {
    if (this.#idle.size + this.#starting.size === 0) this.#start();
  }

  /** The caller must `release` the process or kill it. No process keeps Node alive, so the caller must do that too. */
  async acquire(signal: AbortSignal): Promise<ChildProcess> {
    signal.throwIfAborted();
    const [idle] = this.#idle;
    if (idle && this.#idle.delete(idle)) return idle;
    return new Promise((resolve, reject) => {
      const waiter = { resolve, reject };
      this.#waiters.add(waiter);
      signal.addEventListener("abort", () => this.#waiters.delete(waiter) && reject(signal.reason), {
        once: true,
      });
      this.#grow();
    });
  }

  release(child: ChildProcess): void {
    const waiter = this.#nextWaiter();
    if (waiter) waiter.resolve(child);
    else if (this.#idle.size < MOST_IDLE) this.#idle.add(child);
    else child.kill("SIGKILL");
  }

  #nextWaiter(): Waiter | undefined {
    const [waiter] = this.#waiters;
    if (waiter) this.#waiters.delete(waiter);
    return waiter;
  }

  #grow(): void {
    if (this.#starting.size < Math.min(this.#waiters.size, MOST_STARTING)) this.#start();
  }

  #start(): void {
    // An empty environment, so that even a bug in an interpreter finds no API key there.
    const child = fork(SCRIPT, [this.#language], {
      env: {},
      execArgv: [],
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    const forget = (): void => {
      this.#idle.delete(child);
      if (this.#starting.delete(child)) this.#nextWaiter()?.reject(new Error("The sandbox could not start."));
      this.#grow();
    };
    this.#starting.add(child);
    child.on("exit", forget).on("error", forget);
    child.once("message", () => {
      this.#starting.delete(child);
      this.release(child);
      this.#grow();
    });
    // It exits by itself when its channel closes.
    child.unref();
    child.channel?.unref();
  }
}
