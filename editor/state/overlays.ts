import { create } from "zustand";

export type DialogName =
  | "projects"
  | "templates"
  | "versions"
  | "export"
  | "add-files"
  | "search"
  | "shortcuts";

/** A modal message. */
export interface Notice {
  title: string;
  description: string;
  notes?: readonly string[];
  /** A follow-up dialog to offer. */
  next?: { label: string; dialog: DialogName };
}

interface Overlays {
  dialog: DialogName | null;
  notice: Notice | null;
  /** The label of the operation in progress. */
  task: string | null;
  problemsShown: boolean;
}

export const useOverlays = create<Overlays>(() => ({
  dialog: null,
  notice: null,
  task: null,
  problemsShown: false,
}));

export function showDialog(dialog: DialogName | null): void {
  useOverlays.setState({ dialog });
}

export function closeDialog(): void {
  showDialog(null);
}

export function showNotice(notice: Notice | null): void {
  useOverlays.setState({ notice });
}

export function toggleProblems(): void {
  useOverlays.setState(({ problemsShown }) => ({ problemsShown: !problemsShown }));
}

/** Shows progress while the work runs. */
export async function withProgress<T>(task: string, work: () => Promise<T>): Promise<T> {
  useOverlays.setState({ task });
  try {
    return await work();
  } finally {
    useOverlays.setState({ task: null });
  }
}
