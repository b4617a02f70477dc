import { CARD, cardOf } from "../../../engine/diagram/card.ts";
import { spotsOf, startCard } from "../../../engine/diagram/diagram.ts";
import { boundsOf, centreOf, grow, type Box } from "../../../engine/diagram/geometry.ts";
import { Grid } from "../../../engine/diagram/grid.ts";
import { clearPlace, makeRoom, placeAfter, SPACING } from "../../../engine/diagram/placement.ts";
import { freeName } from "../../../utils/unique-names.ts";
import { findStep, linkedStep } from "../../../engine/document/lookup.ts";
import type { Position, Step } from "../../../engine/document/project.ts";
import { addCompanions } from "../../../engine/edits/companions.ts";
import { canEnter, freeExit, insertOnLink, link, type ExitRef } from "../../../engine/edits/links.ts";
import { addStep, createStep } from "../../../engine/edits/steps.ts";
import { moveSteps } from "../../../engine/diagram/move-steps.ts";
import { stepName } from "../../../engine/kinds/catalog.ts";
import { boundaryOf } from "../../../engine/kinds/traits.ts";
import type { StepChoice } from "../step-choices.ts";
import { currentContext, edit, newId } from "../../state/document.ts";
import { useView } from "../../state/view.ts";
import { bringIntoView, fitting, isOverview, moveCamera, useCamera, visibleArea } from "../camera.ts";
import { canEdit, currentDiagram, selectItems, type Placing, currentNotes } from "../state.ts";

/** The top left corner of a card whose header is centred on `point`. */
export function cardAround(point: Position): Position {
  return { x: point.x - CARD.width / 2, y: point.y - CARD.header / 2 };
}

export function freeExitOf(stepId: string | undefined): ExitRef | undefined {
  const step = findStep(currentContext().project, stepId ?? "");
  const exit = step && freeExit(currentContext(), step);
  return step && exit && { step: step.id, exit: exit.id };
}

/** The step's only link, if it leads to a Return. A new subflow grows by insertion on that link. */
function returningExitOf(stepId: string | undefined): ExitRef | undefined {
  const { project } = currentContext();
  const step = findStep(project, stepId ?? "");
  const [only, ...others] = Object.entries(step?.links ?? {});
  const target = step && only && others.length === 0 ? linkedStep(project, step, only[0]) : undefined;
  if (!step || !only || !target || boundaryOf(currentContext(), target) !== "return") return undefined;
  return freeExitOf(stepId) ? undefined : { step: step.id, exit: only[0] };
}

/** Where a step goes without a pointer position: on the selected link, or after the selected step or the start. */
export function defaultPlacing(): Placing {
  const { selectedSteps, selectedLink } = useView.getState();
  if (selectedLink) return { from: selectedLink, insert: true };
  const after = selectedSteps.size > 0 ? [...selectedSteps].at(-1) : startCard(currentDiagram())?.id;
  const returning = returningExitOf(after);
  return returning ? { from: returning, insert: true } : { from: freeExitOf(after) };
}

/** The new card's place, and the cards that move to make room for it. */
function findPlace(step: Step, { at, from, insert }: Placing): { place: Box; moves: Map<string, Position> } {
  const diagram = currentDiagram();
  const { width, height } = cardOf(currentContext(), step);
  const [source] = spotsOf(diagram, from ? [from.step] : useView.getState().selectedSteps);
  const [target] = spotsOf(
    diagram,
    insert && from ? [diagram.geometry.findLink(from.step, from.exit)?.target ?? ""] : [],
  );

  if (source && target && target.x > source.x) {
    const x = Math.max(at?.x ?? -Infinity, source.x + source.width + SPACING.along);
    const moves = makeRoom(diagram, x, target);
    const taken = new Grid(diagram.geometry.spots.all.map((spot) => ({ ...spot, ...moves.get(spot.id) })));
    return { place: clearPlace(taken, { x, y: at?.y ?? target.y, width, height }), moves };
  }
  const notes = currentNotes();
  const spots =
    notes.length > 0 ? new Grid<Box>([...diagram.geometry.spots.all, ...notes]) : diagram.geometry.spots;
  const wanted = { ...(at ?? cardAround(centreOf(visibleArea()))), width, height };
  const moves = new Map<string, Position>();
  if (!at && source) return { place: placeAfter(spots, source, wanted), moves };
  return {
    place: at && diagram.geometry.spots.within(wanted).length === 0 ? wanted : clearPlace(spots, wanted),
    moves,
  };
}

function toldApart(step: Step): Step {
  const name = stepName(currentContext().catalog, step);
  const taken = new Set([...currentDiagram().cards.values()].map((card) => card.name));
  const unused = freeName(name, (each) => taken.has(each));
  return unused === name ? step : { ...step, name: unused };
}

/** Adds a step with its link and its companions as one edit, and selects it. Returns its id. */
export function addChoice(choice: StepChoice, placing: Placing): string | undefined {
  if (!canEdit()) return undefined;
  const { catalog } = currentContext();
  const step = toldApart(createStep(newId(), choice.kind.kind, choice.config));
  const from = canEnter(currentContext(), step) ? placing.from : undefined;
  const { place, moves } = findPlace(step, placing);
  const before = currentDiagram();
  edit(`Add ${choice.label}`, (current) => {
    let project = addStep(moveSteps(current, moves), before.flow.id, step, place);
    if (from && placing.insert) project = insertOnLink({ project, catalog }, from, step.id);
    else if (from) project = link(project, from.step, from.exit, step.id);
    return addCompanions({ project, catalog }, step.id, newId);
  });
  selectItems([step.id]);

  const added = currentDiagram().geometry.spots.all.filter(({ id }) => !before.cards.has(id));
  const whole = fitting(grow(boundsOf(added), 24, 0));
  // Zoom out to show the companions, unless that would switch to the overview.
  if (added.length > 1 && whole.zoom < useCamera.getState().zoom && !isOverview(whole.zoom))
    moveCamera(whole, true);
  else bringIntoView(boundsOf(added));
  return step.id;
}
