import type { Note, Position, Project } from "../document/project.ts";

export const NOTE_SIZE = { width: 220, height: 140 } as const;

function withNotes(project: Project, notes: Note[]): Project {
  return { ...project, layout: { ...project.layout, notes } };
}

export function addNotes(project: Project, notes: readonly Note[]): Project {
  return notes.length === 0 ? project : withNotes(project, [...project.layout.notes, ...notes]);
}

export function updateNote(project: Project, id: string, change: Partial<Omit<Note, "id">>): Project {
  const index = project.layout.notes.findIndex((note) => note.id === id);
  const before = project.layout.notes[index];
  if (!before || Object.entries(change).every(([key, value]) => before[key as keyof Note] === value))
    return project;
  return withNotes(project, project.layout.notes.with(index, { ...before, ...change }));
}

export function moveNotes(project: Project, moves: ReadonlyMap<string, Position>): Project {
  return [...moves].reduce(
    (moved, [id, { x, y }]) => updateNote(moved, id, { x: Math.round(x), y: Math.round(y) }),
    project,
  );
}

export function deleteNotes(project: Project, ids: Iterable<string>): Project {
  const gone = new Set(ids);
  const notes = project.layout.notes.filter((note) => !gone.has(note.id));
  return notes.length === project.layout.notes.length ? project : withNotes(project, notes);
}
