import type { Tone } from "../../../engine/diagram/paint.ts";
import type { Link } from "../../../engine/diagram/flow-geometry.ts";
import type { ViewState } from "../../state/view.ts";
import { isSameExit } from "../state.ts";

/** A selection highlights its own links and dims the others, unless paint is shown. */
export type Look = Tone | "selected" | "near" | "faint" | "plain";

export function lookOf(link: Link, view: Pick<ViewState, "selectedSteps" | "selectedLink" | "paint">): Look {
  if (isSameExit(link, view.selectedLink)) return "selected";
  const tone = view.paint?.exits.get(link.step)?.get(link.exit);
  if (tone) return tone;
  if (view.paint) return "plain";
  if (view.selectedSteps.has(link.step) || view.selectedSteps.has(link.target)) return "near";
  return view.selectedSteps.size > 0 ? "faint" : "plain";
}
