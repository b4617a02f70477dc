import { secretsIn } from "../../expression-lang/index.ts";
import { projectVariables } from "../kinds/variable-scope.ts";
import { findDestination, findFlow, findLibraryItem, findStep, mainFlow } from "../document/lookup.ts";
import { createProject, type Flow, type Project, type Step, type Variable } from "../document/project.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { destinationUsages, libraryUsages, usagesOf, variablesReadBy, type Usage } from "../kinds/usages.ts";
import { redirectLinks } from "./steps.ts";

/** The id of a clipping's first flow, chosen not to collide with its subflows. */
const CLIPPED = "copied steps";

/** Every usage in some steps, and in the destinations, library items and subflows that they lead to. */
function needsOf(
  { project, catalog }: ProjectContext,
  steps: readonly Step[],
): { usages: Usage[]; needed: Set<object> } {
  const usages = steps.flatMap((step) => usagesOf(catalog, step));
  const needed = new Set<object>();
  const need = <T extends object>(part: T | undefined, inside: (part: T) => Usage[]): void => {
    if (!part || needed.has(part) || part === mainFlow(project)) return;
    needed.add(part);
    for (const usage of inside(part)) usages.push(usage);
  };
  for (const usage of usages) {
    if (usage.type !== "reference") continue;
    if (usage.to === "destination") need(findDestination(project, usage.text), destinationUsages);
    if (usage.to === "library")
      need(findLibraryItem(project, usage.text), (item) => libraryUsages(catalog, item));
    if (usage.to === "subflow")
      need(findFlow(project, usage.text), (flow) => flow.steps.flatMap((step) => usagesOf(catalog, step)));
  }
  return { usages, needed };
}

/** Also declares variables that only an uncopied step sets, which would otherwise be unknown after a paste. */
function variablesFor(ctx: ProjectContext, clipping: Project, usages: readonly Usage[]): Variable[] {
  const names = new Set(
    usages.flatMap((usage) => (usage.type === "variable" ? [usage.text] : variablesReadBy(usage))),
  );
  const declared = ctx.project.variables.filter(({ name }) => names.has(name));
  const known = projectVariables(ctx);
  const brought = projectVariables({ ...ctx, project: { ...clipping, variables: declared } });
  const implied = [...names].flatMap((name): Variable[] => {
    const type = known.get(name)?.type;
    return type && !brought.has(name) ? [{ name, type }] : [];
  });
  return [...declared, ...implied];
}

/**
 * Steps and notes with all that they need, as a small project whose first flow holds them.
 * It is saved and loaded like any project, so a clipboard's text gets the same checks as a file's.
 */
export function copy(
  ctx: ProjectContext,
  stepIds: Iterable<string>,
  noteIds: Iterable<string> = [],
): Project {
  const { project } = ctx;
  const [chosen, chosenNotes] = [new Set(stepIds), new Set(noteIds)];
  const originals = [...chosen].flatMap((id) => findStep(project, id) ?? []);
  const { usages, needed } = needsOf(ctx, originals);
  const steps = originals.map((step) =>
    redirectLinks(step, (target) => (chosen.has(target) ? target : undefined)),
  );
  // A subflow that runs itself would bring a second step with each copied id.
  const subflows = project.flows.filter(
    (flow) => needed.has(flow) && !flow.steps.some(({ id }) => chosen.has(id)),
  );
  const flows: Flow[] = [{ id: CLIPPED, name: "", steps }, ...subflows];
  const ids = new Set(flows.flatMap((flow) => flow.steps.map(({ id }) => id)));

  const clipping: Project = {
    ...createProject({ name: "Copied steps", flows: [{ id: CLIPPED }] }),
    destinations: project.destinations.filter((destination) => needed.has(destination)),
    library: project.library.filter((item) => needed.has(item)),
    secrets: project.secrets.filter(({ name }) => usages.some(({ text }) => secretsIn(text).includes(name))),
    flows,
    layout: {
      positions: Object.fromEntries(Object.entries(project.layout.positions).filter(([id]) => ids.has(id))),
      notes: project.layout.notes.flatMap((note) => {
        if (chosenNotes.has(note.id)) return [{ ...note, flow: CLIPPED }];
        return subflows.some(({ id }) => id === note.flow) ? [note] : [];
      }),
    },
  };
  return { ...clipping, variables: variablesFor(ctx, clipping, usages) };
}
