import type { Viewport } from "@xyflow/react";
import { spotsOf, startCard, unplacedCards, type Diagram } from "../../engine/diagram/diagram.ts";
import { boundsOf, centreOf, contains, grow, type Box } from "../../engine/diagram/geometry.ts";
import { layOut } from "../../engine/diagram/layout.ts";
import { placeUnplaced, pushAside } from "../../engine/diagram/placement.ts";
import { flowOfStep, notesOf } from "../../engine/document/lookup.ts";
import type { Position } from "../../engine/document/project.ts";
import { moveSteps } from "../../engine/diagram/move-steps.ts";
import { amend, currentContext, useDocument } from "../state/document.ts";
import { showFlow, useView } from "../state/view.ts";
import {
  bringIntoView,
  centredOn,
  fitting,
  isNearView,
  isOverview,
  moveCamera,
  useCamera,
  visibleArea,
  ZOOM,
} from "./camera.ts";
import { currentDiagram } from "./state.ts";

/** The lowest zoom at which fitting the whole flow leaves card names legible. */
const SMALLEST_FIT = 0.55;
/** A flow of up to this many steps opens on its briefing, if it has one and does not fit. */
const SHOWCASE_STEPS = 30;
/** Shows several cards at once, with their words still legible. */
const SURVEY_ZOOM = 0.65;
/** A larger flow opens closer, so that fewer cards are drawn before it shows. */
const SURVEY_STEPS = 200;
const START_INSET = 48;

function place(moves: ReadonlyMap<string, Position>): void {
  amend((project) => moveSteps(project, moves));
}

function placeMissing(): void {
  const diagram = currentDiagram();
  const missing = unplacedCards(diagram).length;
  if (missing === 0) return;
  place(
    missing > diagram.cards.size / 2 && missing > 3
      ? layOut(currentContext(), diagram.flow)
      : placeUnplaced(diagram),
  );
}

export function wholeFlow({ geometry, flow }: Diagram): Box {
  const notes = notesOf(useDocument.getState().project, flow.id);
  return grow(boundsOf([geometry.bounds, ...geometry.briefingFrames, ...notes]), 24, 0);
}

export function openingView(diagram: Diagram): Viewport {
  const { geometry, cards } = diagram;
  const { width } = useCamera.getState();
  const whole = fitting(wholeFlow(diagram));
  // A small flow is aligned left, with room to grow.
  if (geometry.bounds.width < width / 2 && whole.zoom === 1)
    return { ...whole, x: START_INSET - geometry.bounds.x };
  if (whole.zoom >= SMALLEST_FIT) return whole;

  const transfer = cards.size <= SHOWCASE_STEPS && geometry.links.find((link) => link.style === "briefing");
  if (transfer) {
    const ends = spotsOf(diagram, [transfer.step, transfer.target]);
    const frames = geometry.briefingFrames.filter((frame) => ends.some((spot) => contains(frame, spot)));
    const view = [boundsOf([...ends, ...frames]), boundsOf(ends)]
      .map(fitting)
      .find(({ zoom }) => zoom >= SMALLEST_FIT);
    if (view) return view;
  }
  const start = geometry.spotOf(startCard(diagram)?.id) ?? geometry.spots.all[0] ?? geometry.bounds;
  const { y, zoom } = centredOn(centreOf(start), cards.size > SURVEY_STEPS ? ZOOM.readable : SURVEY_ZOOM);
  const nothingAbove = 2 * START_INSET - geometry.bounds.y * zoom;
  return { x: START_INSET - start.x * zoom, y: Math.min(y, nothingAbove), zoom };
}

function centreOnStep(stepId: string, leastZoom: number): void {
  const spot = currentDiagram().geometry.spotOf(stepId);
  if (!spot) return;
  const zoom = Math.max(useCamera.getState().zoom, leastZoom);
  moveCamera(centredOn(centreOf(spot), zoom), isNearView(spot));
}

function follow(stepId: string, begins: boolean): void {
  const flow = flowOfStep(useDocument.getState().project, stepId);
  if (flow) showFlow(flow.id);
  const spot = currentDiagram().geometry.spotOf(stepId);
  if (!spot) return;
  if (begins && isOverview(useCamera.getState().zoom)) centreOnStep(stepId, SURVEY_ZOOM);
  else if (!contains(visibleArea(), spot)) centreOnStep(stepId, 0);
  else bringIntoView(spot);
}

/** A card that an edit has made taller moves its neighbours down instead of covering them. */
function keepClear(before: Diagram): void {
  const diagram = currentDiagram();
  if (diagram.geometry === before.geometry || diagram.flow.id !== before.flow.id) return;
  for (const id of useView.getState().selectedSteps) {
    const [now, then] = [diagram.geometry.spotOf(id), before.geometry.spotOf(id)];
    if (now && then && now.height > then.height) place(pushAside(currentDiagram(), now));
  }
}

/** Positions unplaced steps, and moves the camera to revealed or followed steps. Returns the unsubscribe function. */
export function startFraming(): () => void {
  const views = new Map<string, Viewport>();
  const enter = (flowId: string): void => {
    placeMissing();
    moveCamera(views.get(flowId) ?? openingView(currentDiagram()));
  };
  enter(useView.getState().flowId);

  const { opened } = useDocument.getState();
  const isCurrent = (): boolean => useDocument.getState().opened === opened;
  let drawn = currentDiagram();
  const stops = [
    useView.subscribe((view, before) => {
      if (!isCurrent()) return;
      if (view.flowId !== before.flowId) {
        const { x, y, zoom } = useCamera.getState();
        views.set(before.flowId, { x, y, zoom });
        enter(view.flowId);
        drawn = currentDiagram();
      }
      if (view.revealed && view.revealed !== before.revealed) centreOnStep(view.revealed.step, ZOOM.readable);
      if (view.paint?.follow !== undefined && view.paint.follow !== before.paint?.follow)
        follow(view.paint.follow, before.paint === null && view.mode === "simulate");
    }),
    useDocument.subscribe((state, before) => {
      if (!isCurrent()) return;
      const previous = drawn;
      drawn = currentDiagram();
      if (state.project.flows === before.project.flows) return;
      placeMissing();
      if (state.future.length === 0) keepClear(previous);
    }),
  ];
  return () => stops.forEach((stop) => stop());
}
