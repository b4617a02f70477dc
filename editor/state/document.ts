import { create } from "zustand";
import { exceededLimit } from "../../engine/checks/exceeded-limit.ts";
import { replaceKnownKeys } from "../../engine/document/known-keys.ts";
import { createProject, MAIN_FLOW, type Project } from "../../engine/document/project.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { catalog } from "../../nodes/index.ts";
import { toast } from "../ui/toast.ts";

const UNDO_DEPTH = 500;
const KEY_REMOVED =
  "That text held a key, which was left out so that it is not saved or shared. Enter it under Secrets, in the Library.";

/** The project on the other side of one labelled edit. */
export interface UndoStep {
  label: string;
  project: Project;
}

export interface DocumentState {
  project: Project;
  ctx: ProjectContext;
  /** Edits are ignored. */
  readOnly: boolean;
  /** Goes up each time a project is opened. Whatever belongs to one project resets when it changes. */
  opened: number;
  past: readonly UndoStep[];
  future: readonly UndoStep[];
  /** The key of the last edit, while later ones may still merge into it. */
  coalescing: string | undefined;
}

const nothingOpen = createProject({ flows: [{ id: MAIN_FLOW }] });

export const useDocument = create<DocumentState>(() => ({
  project: nothingOpen,
  ctx: { project: nothingOpen, catalog },
  readOnly: false,
  opened: 0,
  past: [],
  future: [],
  coalescing: undefined,
}));

function behavesAlike(a: Project, b: Project): boolean {
  const keys = Object.keys({ ...a, ...b }) as (keyof Project)[];
  return keys.every((key) => key === "layout" || a[key] === b[key]);
}

function show(project: Project, history: Partial<DocumentState>): void {
  const { ctx } = useDocument.getState();
  // The project context keeps its identity so that nothing recompiles, yet never hands out stale positions.
  if (behavesAlike(ctx.project, project)) ctx.project = project;
  useDocument.setState({
    ...history,
    project,
    ctx: ctx.project === project ? ctx : { project, catalog },
  });
}

/** One labelled undo step. Consecutive edits with the same `coalesce` key merge into one. */
export function edit(
  label: string,
  change: (project: Project) => Project,
  options: { coalesce?: string } = {},
): void {
  const { project, past, readOnly, coalescing } = useDocument.getState();
  if (readOnly) return;
  const proposed = change(project);
  if (proposed === project) return;
  const exceeded = exceededLimit({ project: proposed, catalog }, project);
  if (exceeded)
    return toast(`That was not done, as the project could not be reopened. ${exceeded}`, { tone: "danger" });
  const changed = replaceKnownKeys(proposed, () => "[key removed]", project);
  if (changed !== proposed) toast(KEY_REMOVED, { tone: "danger" });
  const merges = options.coalesce !== undefined && options.coalesce === coalescing;
  show(changed, {
    past: merges ? past : [...past.slice(1 - UNDO_DEPTH), { label, project }],
    future: [],
    coalescing: options.coalesce,
  });
}

/** A change that the designer did not make, such as placing imported steps. It is no undo step. */
export function amend(change: (project: Project) => Project): void {
  const { project } = useDocument.getState();
  const changed = change(project);
  if (changed !== project) show(changed, {});
}

/** The next edit starts a new undo step, whatever its key. */
export function endCoalescing(): void {
  if (useDocument.getState().coalescing !== undefined) useDocument.setState({ coalescing: undefined });
}

export function undo(): void {
  const { project, past, future, readOnly } = useDocument.getState();
  const step = past.at(-1);
  if (!step || readOnly) return;
  const undone = { label: step.label, project };
  show(step.project, { past: past.slice(0, -1), future: [...future, undone], coalescing: undefined });
}

export function redo(): void {
  const { project, past, future, readOnly } = useDocument.getState();
  const step = future.at(-1);
  if (!step || readOnly) return;
  const redone = { label: step.label, project };
  show(step.project, { past: [...past, redone], future: future.slice(0, -1), coalescing: undefined });
}

/** Replaces the open project and forgets its undo history. Only storage should call this. */
export function openDocument(project: Project, readOnly = false): void {
  useDocument.setState(({ opened }) => ({
    project,
    ctx: { project, catalog },
    readOnly,
    opened: opened + 1,
    past: [],
    future: [],
    coalescing: undefined,
  }));
}

export function currentContext(): ProjectContext {
  return useDocument.getState().ctx;
}

/** Keeps its identity while only the layout changes. To follow positions, select from `useDocument`. */
export function useProjectContext(): ProjectContext {
  return useDocument((state) => state.ctx);
}

export function newId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(10));
  return Array.from(bytes, (byte) => (byte % 36).toString(36)).join("");
}
