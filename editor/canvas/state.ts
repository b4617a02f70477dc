import { create } from "zustand";
import { drawFlow, type Diagram } from "../../engine/diagram/diagram.ts";
import type { Box } from "../../engine/diagram/geometry.ts";
import { findFlow, mainFlow, notesOf } from "../../engine/document/lookup.ts";
import type { Position, Note } from "../../engine/document/project.ts";
import type { ExitRef } from "../../engine/edits/links.ts";
import { WeakCache } from "../../utils/weak-cache.ts";
import { useDocument, type DocumentState, useReadOnly, onProjectOpened } from "../state/document.ts";
import { select, useView } from "../state/view.ts";

/** A drag in progress. The project is edited once, on drop. */
export interface Drag {
  steps: ReadonlySet<string>;
  notes: ReadonlySet<string>;
  by: Position;
}

/** Where a new step goes, and the exit that links to it. */
export interface Placing {
  /** The top left corner of its card. */
  at?: Position;
  from?: ExitRef;
  /** Insert the step on the link that leaves `from`, instead of replacing that link. */
  insert?: boolean;
}

export interface CanvasState {
  /** The rendered area (the viewport plus overscan), and the zoom that it was rendered for. */
  drawn: { area: Box; zoom: number };
  expanded: ReadonlySet<string>;
  selectedNotes: ReadonlySet<string>;
  editedNote: string | null;
  drag: Drag | null;
  selectionBox: Box | null;
  /** A link that is being drawn. */
  linking: { from: ExitRef; to: Position } | null;
  /** The drop target of the current drag. */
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

const diagrams = new WeakCache<DocumentState, Diagram>();

function draw({ project, behaviour }: DocumentState, flowId: string, expanded: ReadonlySet<string>): Diagram {
  const flow = findFlow(project, flowId) ?? mainFlow(project);
  return drawFlow(behaviour, flow, { positions: project.layout.positions, expanded });
}

/** The diagram of the flow that is showing. */
export function currentDiagram(): Diagram {
  return diagrams.get(useDocument.getState(), draw, useView.getState().flowId, useCanvas.getState().expanded);
}

export function currentNotes(): Note[] {
  return notesOf(useDocument.getState().project, useView.getState().flowId);
}

/** Selects from the diagram. The component re-renders only when the selected value changes. */
export function useDrawn<Part>(partOf: (diagram: Diagram) => Part): Part {
  useView((view) => view.flowId);
  useCanvas((canvas) => canvas.expanded);
  return useDocument(() => partOf(currentDiagram()));
}

export function canEdit(): boolean {
  return useView.getState().mode === "design" && !useDocument.getState().readOnly;
}

export function useCanEdit(): boolean {
  const readOnly = useReadOnly();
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

// Selecting steps or a link from elsewhere in the editor deselects the notes.
useView.subscribe((view, before) => {
  const changed = view.selectedSteps !== before.selectedSteps || view.selectedLink !== before.selectedLink;
  if (changed && useCanvas.getState().selectedNotes.size > 0) useCanvas.setState({ selectedNotes: NONE });
});
onProjectOpened(() => useCanvas.setState(useCanvas.getInitialState()));
