import { create } from "zustand";
import type { Problem } from "../../engine/document/problem.ts";
import type { Paint } from "../../engine/diagram/paint.ts";
import type { RemovedStep } from "../../engine/review/compare/changes-paint.ts";
import type { Path } from "../../utils/json.ts";
import { findFlow, findStep, flowOfStep, mainFlow } from "../../engine/document/lookup.ts";
import { MAIN_FLOW } from "../../engine/document/project.ts";
import { readPreference, writePreference } from "../browser/preferences.ts";
import { endCoalescing, useDocument } from "./document.ts";

export type Mode = "design" | "simulate" | "review";
export type LeftTab = "steps" | "variables" | "destinations" | "library";
export type Theme = "system" | "light" | "dark";
export type Subject = NonNullable<Problem["subject"]>;

/** What a call or a review draws over the canvas, by step id and then by exit id. */
export interface CanvasPaint extends Paint {
  /** The step to keep in view. */
  follow?: string;
  /** Steps of an earlier version that are gone, and where they stood. */
  removed?: readonly RemovedStep[];
}

export interface ViewState {
  mode: Mode;
  flowId: string;
  selectedSteps: ReadonlySet<string>;
  selectedLink: { step: string; exit: string } | null;
  /** What the right panel shows when it is not a step. */
  subject: Subject | null;
  /** The field of the subject to reveal. */
  subjectField: { path: Path } | null;
  leftTab: LeftTab;
  theme: Theme;
  /** `theme`, with "system" resolved. */
  appearance: "light" | "dark";
  revealed: { step: string; path?: Path; nonce: number } | null;
  paint: CanvasPaint | null;
}

const NOTHING_SELECTED = {
  selectedSteps: new Set<string>(),
  selectedLink: null,
  subject: null,
  subjectField: null,
  revealed: null,
};
const TAB_OF: Partial<Record<Subject["type"], LeftTab>> = {
  variable: "variables",
  destination: "destinations",
  library: "library",
};

export const useView = create<ViewState>(() => ({
  mode: "design",
  flowId: MAIN_FLOW,
  ...NOTHING_SELECTED,
  leftTab: "steps",
  theme: (["light", "dark"] as const).find((theme) => theme === readPreference("theme")) ?? "system",
  appearance: "light",
  paint: null,
}));

export function setMode(mode: Mode): void {
  if (mode !== useView.getState().mode) useView.setState({ mode, paint: null });
}

export function select(stepIds: Iterable<string>): void {
  const { selectedSteps: before, selectedLink, subject } = useView.getState();
  const selectedSteps = new Set(stepIds);
  const same = selectedSteps.size === before.size && [...selectedSteps].every((id) => before.has(id));
  if (same && !selectedLink && !subject) return;
  endCoalescing();
  useView.setState({ ...NOTHING_SELECTED, selectedSteps });
}

export function selectLink(selectedLink: ViewState["selectedLink"]): void {
  useView.setState(selectedLink ? { ...NOTHING_SELECTED, selectedLink } : { selectedLink });
}

/** Opens a variable, destination, library item or the settings in the right panel, or shows a flow. Its form focuses the field at `path`. */
export function openSubject(subject: { type: Subject["type"]; id?: string } | null, path?: Path): void {
  if (!subject) return useView.setState({ subject: null });
  const { type, id = "" } = subject;
  setMode("design");
  if (type === "flow") return showFlow(id);
  useView.setState(({ leftTab }) => ({
    ...NOTHING_SELECTED,
    subject: { type, id },
    subjectField: path ? { path } : null,
    leftTab: TAB_OF[type] ?? leftTab,
  }));
}

export function showFlow(flowId: string): void {
  if (flowId !== useView.getState().flowId) useView.setState({ ...NOTHING_SELECTED, flowId });
}

let reveals = 0;

/** Shows a step's flow and selects it. The canvas centres on it, and its form focuses the field at `path`. */
export function reveal(stepId: string, path?: Path): void {
  const flow = flowOfStep(useDocument.getState().project, stepId);
  if (!flow) return;
  useView.setState({
    ...NOTHING_SELECTED,
    flowId: flow.id,
    selectedSteps: new Set([stepId]),
    revealed: { step: stepId, path, nonce: ++reveals },
  });
}

export function setPaint(paint: CanvasPaint | null): void {
  useView.setState({ paint });
}

export function setLeftTab(leftTab: LeftTab): void {
  useView.setState({ leftTab });
}

export function setTheme(theme: Theme): void {
  writePreference("theme", theme);
  useView.setState({ theme });
}

// Drops references to whatever an edit, an undo or opening another project has removed.
useDocument.subscribe(({ project, opened }, before) => {
  const home = { ...NOTHING_SELECTED, flowId: mainFlow(project).id };
  if (opened !== before.opened) return useView.setState({ ...home, mode: "design", paint: null });
  if (project.flows === before.project.flows) return;
  const { flowId, selectedSteps, selectedLink } = useView.getState();
  if (!findFlow(project, flowId)) return useView.setState(home);
  const kept = [...selectedSteps].filter((id) => findStep(project, id));
  if (kept.length < selectedSteps.size) useView.setState({ selectedSteps: new Set(kept) });
  if (selectedLink && !findStep(project, selectedLink.step)) selectLink(null);
});
