import { useEffect, useState } from "react";
import { useCamera } from "./camera.ts";

/** Focuses the canvas, then the given card once it has rendered. */
export function focusCanvas(stepId?: string): void {
  const { element } = useCamera.getState();
  element?.focus({ preventScroll: true });
  if (stepId === undefined) return;
  let frames = 20;
  const attempt = (): void => {
    if (document.activeElement !== element) return;
    const card = element?.querySelector<HTMLElement>(`.card[data-step="${CSS.escape(stepId)}"]`);
    if (card) card.focus({ preventScroll: true });
    else if (frames-- > 0) requestAnimationFrame(attempt);
  };
  requestAnimationFrame(attempt);
}

/** True from a pointer press until Tab. It suppresses the focus rings that browsers show after any shortcut. */
export function usePointing(): boolean {
  const [pointing, setPointing] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    addEventListener("pointerdown", () => setPointing(true), options);
    addEventListener("keydown", ({ key }) => key === "Tab" && setPointing(false), options);
    return () => listening.abort();
  }, []);
  return pointing;
}
