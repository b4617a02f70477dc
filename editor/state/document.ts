import { create } from "zustand";
import { exceededLimit } from "../../engine/checks/exceeded-limit.ts";
import { replaceKnownApiKeys } from "../../engine/document/known-api-keys.ts";
import { createProject, MAIN_FLOW, type Project } from "../../engine/document/project.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { catalog } from "../../nodes/index.ts";
import { memoizeLast } from "../../utils/weak-cache.ts";
import { toast } from "../ui/toast.ts";

const UNDO_DEPTH = 500;
const API_KEY_REMOVED =
  "That text held a key, which was left out so that it is not saved or shared. Enter it under Secrets, in the Library.";

/** An undo or redo entry: the edit's label, and the project to restore. */
export interface UndoStep {
  label: string;
  project: Project;
}

export interface DocumentState {
  project: Project;
  ctx: ProjectContext;
  /**
   * The project without its layout, test calls and comments, for checking and compiling. It keeps its identity when
   * only those change, so moving a card does neither. Never build an edit from it.
   */
  behaviour: ProjectContext;
  /** Edits are ignored. */
  readOnly: boolean;
  /** Incremented each time a project is opened. Per-project state resets when it changes. */
  opened: number;
  past: readonly UndoStep[];
  future: readonly UndoStep[];
  /** The `coalesce` value of the last edit, while later edits may still merge into it. */
  coalescing: string | undefined;
}

const BLANK = createProject({ flows: [{ id: MAIN_FLOW }] });

const contextOf = memoizeLast((project: Project): ProjectContext => ({ project, catalog }));

function withContexts(project: Project): Pick<DocumentState, "project" | "ctx" | "behaviour"> {
  const { layout, tests, comments } = BLANK;
  return {
    project,
    ctx: { project, catalog },
    behaviour: contextOf({ ...project, layout, tests, comments }),
  };
}

export const useDocument = create<DocumentState>(() => ({
  ...withContexts(BLANK),
  readOnly: false,
  opened: 0,
  past: [],
  future: [],
  coalescing: undefined,
}));

function show(project: Project, history: Partial<DocumentState>): void {
  useDocument.setState({ ...history, ...withContexts(project) });
}

/** Applies one labelled undo step. Consecutive edits with the same `coalesce` value merge into one. */
export function edit(
  label: string,
  change: (project: Project) => Project,
  options: { coalesce?: string } = {},
): void {
  const { project, past, readOnly, coalescing } = useDocument.getState();
  if (readOnly) return;
  const proposed = change(project);
  if (proposed === project) return;
  const exceeded = exceededLimit({ project: proposed, catalog });
  if (exceeded)
    return toast(`That was not done, as the project could not be reopened. ${exceeded}`, { tone: "danger" });
  const changed = replaceKnownApiKeys(proposed, () => "[key removed]");
  if (changed !== proposed) toast(API_KEY_REMOVED, { tone: "danger" });
  const merges = options.coalesce !== undefined && options.coalesce === coalescing;
  show(changed, {
    past: merges ? past : [...past.slice(1 - UNDO_DEPTH), { label, project }],
    future: [],
    coalescing: options.coalesce,
  });
}

/** An automatic change, such as positioning imported steps, which adds no undo step. */
export function amend(change: (project: Project) => Project): void {
  const { project } = useDocument.getState();
  const changed = change(project);
  if (changed !== project) show(changed, {});
}

/** Makes the next edit start a new undo step. */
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
    ...withContexts(project),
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

export function useProjectContext(): ProjectContext {
  return useDocument((state) => state.ctx);
}

export function currentBehaviour(): ProjectContext {
  return useDocument.getState().behaviour;
}

export function useBehaviour(): ProjectContext {
  return useDocument((state) => state.behaviour);
}

export function useReadOnly(): boolean {
  return useDocument((state) => state.readOnly);
}

/** For stores that hold per-project state. */
export function onProjectOpened(reset: () => void): void {
  useDocument.subscribe(({ opened }, before) => opened !== before.opened && reset());
}

export function newId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(10));
  return Array.from(bytes, (byte) => (byte % 36).toString(36)).join("");
}
