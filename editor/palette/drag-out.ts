import { create } from "zustand";
import type { Position } from "../../engine/document/project.ts";
import { addChoice, cardAround, freeExitOf } from "../canvas/actions/add.ts";
import { focusCanvas } from "../canvas/focus.ts";
import { isOverCanvas } from "../canvas/gestures/drags.ts";
import { linkNear } from "../canvas/gestures/pointer.ts";
import type { Gesture } from "../canvas/gestures/track.ts";
import { currentDiagram, hoverLink, useCanvas, type Placing } from "../canvas/state.ts";
import type { StepChoice } from "../canvas/step-choices.ts";

const LINK_REACH = 16;

/** The step that is being dragged out of the list, and where the pointer is on the screen. */
export const useCarried = create<{ carried: (Position & { choice: StepChoice }) | null }>(() => ({
  carried: null,
}));

/** A step dropped on a card follows it, one dropped on a link is inserted, and any other lands where it is dropped. */
function placingAt(point: Position): Placing {
  const spot = currentDiagram().geometry.spotAt(point);
  const from = freeExitOf(spot?.id);
  if (from) return { from };
  const link = spot ? undefined : linkNear(point, LINK_REACH);
  const at = cardAround(point);
  return link && link.style !== "implied"
    ? { at, from: { step: link.step, exit: link.exit }, insert: true }
    : { at };
}

export function dragOut(choice: StepChoice): Gesture {
  const show = ({ from, insert }: Placing): void => {
    hoverLink(insert ? from : undefined);
    useCanvas.setState({ targetStep: from && !insert ? from.step : null });
  };
  return {
    move(point, event) {
      useCarried.setState({ carried: { choice, x: event.clientX, y: event.clientY } });
      show(isOverCanvas(event) ? placingAt(point) : {});
    },
    drop(point, event) {
      if (isOverCanvas(event)) focusCanvas(addChoice(choice, placingAt(point)));
    },
    finish() {
      useCarried.setState({ carried: null });
      show({});
    },
  };
}
