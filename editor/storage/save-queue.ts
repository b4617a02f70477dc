export interface SaveQueue {
  /** A debounced save, with a maximum wait of five debounce periods. */
  soon(): void;
  /** Runs a save after those already queued. */
  now(save?: () => Promise<void>): Promise<void>;
}

/** `usual` must not throw. */
export function createSaveQueue(usual: () => Promise<void>, pauseMs: number): SaveQueue {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let deadline = Infinity;
  let last = Promise.resolve();
  function now(save: () => Promise<void> = usual): Promise<void> {
    clearTimeout(timer);
    deadline = Infinity;
    return (last = last.then(save));
  }
  function soon(): void {
    clearTimeout(timer);
    deadline = Math.min(deadline, performance.now() + 5 * pauseMs);
    timer = setTimeout(() => void now(), Math.min(pauseMs, deadline - performance.now()));
  }
  return { soon, now };
}
