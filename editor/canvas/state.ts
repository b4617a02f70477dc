import { create } from "zustand";
import { drawFlow, type Diagram } from "../../engine/diagram/diagram.ts";
import type { Box } from "../../engine/diagram/geometry.ts";
import { findFlow, mainFlow } from "../../engine/document/lookup.ts";
import type { Position, Project } from "../../engine/document/project.ts";
import type { ExitRef } from "../../engine/edits/links.ts";
import { currentContext, useDocument } from "../state/document.ts";
import { select, useView } from "../state/view.ts";

/** Cards and notes on the move. The project changes once, when they are let go. */
export interface Drag {
  steps: ReadonlySet<string>;
  notes: ReadonlySet<string>;
  by: Position;
}

/** Where a new step goes, and what it is joined to. */
export interface Placing {
  /** The top left corner of its card. */
  at?: Position;
  from?: ExitRef;
  /** It goes on the link that leaves `from`, instead of replacing that link. */
  insert?: boolean;
}

export interface CanvasState {
  /** The part of the flow that is drawn, which is a little more than can be seen, and the zoom it was drawn for. */
  drawn: { area: Box; zoom: number };
  expanded: ReadonlySet<string>;
  selectedNotes: ReadonlySet<string>;
  editedNote: string | null;
  drag: Drag | null;
  selectionBox: Box | null;
  /** A link that is being drawn. */
  linking: { from: ExitRef; to: Position } | null;
  /** The card or link that what is being dragged would land on. */
  targetStep: string | null;
  hoveredLink: ExitRef | null;
  /** `anchor` is a point in the flow. */
  picker: (Placing & { anchor: Position }) | null;
  menuAt: Position | null;
  busy: string | null;
}

const NONE: ReadonlySet<string> = new Set();

export const useCanvas = create<CanvasState>(() => ({
  drawn: { area: { x: 0, y: 0, width: 0, height: 0 }, zoom: 1 },
  expanded: NONE,
  selectedNotes: NONE,
  editedNote: null,
  drag: null,
  selectionBox: null,
  linking: null,
  targetStep: null,
  hoveredLink: null,
  picker: null,
  menuAt: null,
  busy: null,
}));

let last: { project: Project; diagram: Diagram } | undefined;

let ahead: { project: Project; diagram: Diagram } | undefined;

/** Draws a project that is about to be opened, so that opening it is the shorter task. */
export function drawAhead(project: Project): void {
  ahead = {
    project,
    diagram: drawFlow({ ...currentContext(), project }, mainFlow(project), { expanded: NONE }),
  };
}

/** The flow that is showing, as it is drawn. */
export function currentDiagram(): Diagram {
  const { project } = useDocument.getState();
  const { expanded } = useCanvas.getState();
  const flow = findFlow(project, useView.getState().flowId) ?? mainFlow(project);
  if (last?.project !== project || last.diagram.expanded !== expanded || last.diagram.flow !== flow) {
    const previous = last?.diagram.flow.id === flow.id ? last.diagram : undefined;
    last = { project, diagram: drawFlow(currentContext(), flow, { previous, expanded }) };
  }
  return last.diagram;
}

/** A part of the diagram. Only a change to that part redraws its user. */
export function useDrawn<Part>(partOf: (diagram: Diagram) => Part): Part {
  useView((view) => view.flowId);
  useCanvas((canvas) => canvas.expanded);
  return useDocument(() => partOf(currentDiagram()));
}

export function useDiagram(): Diagram {
  return useDrawn((diagram) => diagram);
}

export function canEdit(): boolean {
  return useView.getState().mode === "design" && !useDocument.getState().readOnly;
}

export function useCanEdit(): boolean {
  const readOnly = useDocument((state) => state.readOnly);
  return useView((view) => view.mode === "design") && !readOnly;
}

export function selectItems(steps: Iterable<string>, notes: Iterable<string> = []): void {
  select(steps);
  const selectedNotes = new Set(notes);
  if (selectedNotes.size + useCanvas.getState().selectedNotes.size > 0) useCanvas.setState({ selectedNotes });
}

export function selection(): Pick<Drag, "steps" | "notes"> {
  return { steps: useView.getState().selectedSteps, notes: useCanvas.getState().selectedNotes };
}

export function toggled(set: ReadonlySet<string>, id: string): Set<string> {
  const result = new Set(set);
  if (!result.delete(id)) result.add(id);
  return result;
}

export function isSameExit(a: ExitRef | null | undefined, b: ExitRef | null | undefined): boolean {
  return a?.step === b?.step && a?.exit === b?.exit;
}

export function hoverLink(link: ExitRef | undefined): void {
  if (!isSameExit(link, useCanvas.getState().hoveredLink))
    useCanvas.setState({ hoveredLink: link ? { step: link.step, exit: link.exit } : null });
}

// Whatever selects steps or a link elsewhere in the editor lets go of the notes.
useView.subscribe((view, before) => {
  const changed = view.selectedSteps !== before.selectedSteps || view.selectedLink !== before.selectedLink;
  if (changed && useCanvas.getState().selectedNotes.size > 0) useCanvas.setState({ selectedNotes: NONE });
});
useDocument.subscribe(({ opened, project }, before) => {
  if (opened === before.opened) return;
  last = ahead?.project === project ? ahead : undefined;
  ahead = undefined;
  useCanvas.setState(useCanvas.getInitialState());
});
