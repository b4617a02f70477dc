/** Yields to the event loop. Unlike a timer, a message is not throttled in a hidden tab. */
export function nextTask(): Promise<void> {
  return new Promise((resume) => {
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener("message", () => resume(port1.close()));
    port1.start();
    port2.postMessage(null);
  });
}
