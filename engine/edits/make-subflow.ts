import { toVariableName } from "../../expression-lang/index.ts";
import { projectVariables } from "../kinds/variable-scope.ts";
import { CARD } from "../diagram/card.ts";
import { drawFlow, spotsOf } from "../diagram/diagram.ts";
import { boundsOf } from "../diagram/geometry.ts";
import { clearPlace, SPACING } from "../diagram/placement.ts";
import { freeName } from "../../utils/unique-names.ts";
import { findFlow, flowOfStep } from "../document/lookup.ts";
import type { Flow, Position, Project, Step } from "../document/project.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { stepName, type AnyKind, type Catalog } from "../kinds/catalog.ts";
import { graphOf } from "../kinds/graph.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { agentOf, boundaryOf } from "../kinds/traits.ts";
import { addSteps, createStep, redirectLinks, updateFlow } from "./steps.ts";
import { moveSteps } from "../diagram/move-steps.ts";
import { addEmptyFlow, boundaryStep, kindThat, leadingTo } from "./subflows.ts";

export interface MadeSubflow {
  project: Project;
  /** The step that now runs the subflow. */
  step: string;
}

/** Where a kind's form holds rows that each assign a formula to a variable. */
function assignmentKeys({ form }: AnyKind): { list: string; variable: string; value: string } | undefined {
  for (const [list, rows] of Object.entries(form))
    for (const [value, field] of Object.entries(rows.type === "list" ? rows.form : {}))
      if (field.type === "expression" && field.assignsTo) return { list, variable: field.assignsTo, value };
  return undefined;
}

function assigningStep(catalog: Catalog, id: string, name: string, variable: string, formula: string): Step {
  const kind = kindThat(catalog, assignmentKeys);
  const keys = assignmentKeys(kind);
  const config = keys && { [keys.list]: [{ [keys.variable]: variable, [keys.value]: formula }] };
  return createStep(id, kind.kind, config, name);
}

function runningStep(catalog: Catalog, id: string, flow: Flow): Step {
  const kind = kindThat(catalog, (each) => each.step?.subflow);
  const keys = Object.entries(kind.form).filter(
    ([, field]) => field.type === "reference" && field.to === "subflow",
  );
  return createStep(id, kind.kind, Object.fromEntries(keys.map(([key]) => [key, flow.id])), flow.name);
}

/** Why moving these steps would change how a call goes, if it would. */
function obstacle(
  ctx: ProjectContext,
  inside: readonly Step[],
  outside: readonly Step[],
): string | undefined {
  const named = (step: Step): string => `“${stepName(ctx.catalog, step)}”`;
  const anywhere = inside.find((step) => step.anywhere);
  if (anywhere)
    return `${named(anywhere)} can be reached from anywhere, which would change inside a subflow. Leave it out of the selection.`;
  const { vertices } = graphOf(ctx);
  const moving = new Set(inside);
  for (const step of [...inside, ...outside]) {
    const vertex = vertices.get(step.id);
    if (vertex?.briefing && moving.has(vertex.briefing) !== moving.has(step))
      return `${named(step)} and its briefing must stay together. Select both, or neither.`;
  }
  const agents = inside.filter((step) => agentOf(ctx, step));
  const handedTo = agents.find(({ id }) =>
    ctx.project.destinations.some(({ live, test }) => live === id || test === id),
  );
  return (
    handedTo &&
    `${named(handedTo)} is a destination, so calls reach it directly. Leave it out of the selection.`
  );
}

function targetsAmong(sources: readonly Step[], targets: readonly Step[]): Step[] {
  const linked = new Set(sources.flatMap((step) => Object.values(step.links)));
  return targets.filter(({ id }) => linked.has(id));
}

/**
 * Extracts steps into a new subflow, and replaces them with one step that runs it. Behaviour is preserved: with
 * several ways out, each stores its number in a variable before returning, and rules branch on it.
 */
export function makeSubflow(
  ctx: ProjectContext,
  stepIds: Iterable<string>,
  name: string,
  newId: () => string,
): Result<MadeSubflow> {
  const { catalog } = ctx;
  const chosen = new Set(stepIds);
  const flow = flowOfStep(ctx.project, [...chosen][0] ?? "");
  // A Start or a Return belongs to the flow that it is in.
  const moves = (step: Step): boolean =>
    chosen.has(step.id) && !["start", "return"].includes(boundaryOf(ctx, step) ?? "");
  const inside = flow?.steps.filter(moves) ?? [];
  const outside = flow?.steps.filter((step) => !moves(step)) ?? [];
  if (!flow || !inside[0]) return fail("Select the steps that should become a subflow.");
  const refusal = obstacle(ctx, inside, outside);
  if (refusal) return fail(refusal);
  const entries = targetsAmong(outside, inside);
  if (entries.length > 1) {
    const names = entries.slice(0, 2).map((step) => `“${stepName(catalog, step)}”`);
    return fail(
      `A subflow has one way in, but links enter these steps at both ${names.join(" and ")}. Select steps that are entered at one place.`,
    );
  }
  const entered = new Set(targetsAmong(inside, inside));
  const entry = entries[0] ?? inside.find((step) => !entered.has(step)) ?? inside[0];
  const ways = targetsAmong(inside, outside);

  const subflowId = newId();
  let project = addEmptyFlow(ctx.project, subflowId, name);
  const runner = runningStep(catalog, newId(), findFlow(project, subflowId) as Flow);
  const known = projectVariables(ctx);
  const variable = freeName(
    toVariableName(`${runner.name.toLowerCase()} way out`),
    (each) => known.has(each),
    "_",
  );
  const end = boundaryStep(catalog, "return", newId());
  const start = leadingTo(ctx, boundaryStep(catalog, "start", newId()), entry.id);
  const marks = (ways.length > 1 ? ways : []).map((way, index) =>
    leadingTo(
      ctx,
      assigningStep(catalog, newId(), `On to ${stepName(catalog, way)}`, variable, String(index + 1)),
      end.id,
    ),
  );
  const doors = new Map(ways.map((way, index) => [way.id, (marks[index] ?? end).id]));
  const conditions = ways.slice(0, -1).map((way, index) => ({
    id: newId(),
    type: "rule" as const,
    text: `${variable} = ${index + 1}`,
    label: stepName(catalog, way),
  }));
  const links = Object.fromEntries(ways.map((way, index) => [conditions[index]?.id ?? "otherwise", way.id]));

  project = updateFlow(project, flow.id, (before) => ({
    ...before,
    steps: [
      ...outside.map((step) => redirectLinks(step, (target) => (target === entry.id ? runner.id : target))),
      { ...runner, links, ...(conditions.length > 0 && { conditions }) },
    ],
  }));
  const moved = inside.map((step) => redirectLinks(step, (target) => doors.get(target) ?? target));
  project = addSteps(project, subflowId, [start, ...moved, ...marks, ...(ways.length > 0 ? [end] : [])]);
  if (marks.length > 0) {
    const description = `Which way the call left “${runner.name}”`;
    project = {
      ...project,
      variables: [...project.variables, { name: variable, type: "number", description }],
    };
  }

  const spots = spotsOf(
    drawFlow(ctx, flow),
    inside.map(({ id }) => id),
  );
  const bounds = boundsOf(spots);
  const door = spots.find(({ id }) => id === entry.id) ?? bounds;
  const column = CARD.width + SPACING.along;
  const right = bounds.x + bounds.width + SPACING.along;
  project = moveSteps(
    project,
    new Map<string, Position>([
      [start.id, { x: bounds.x - column, y: door.y }],
      ...marks.map(({ id }, index): [string, Position] => [id, { x: right, y: bounds.y + index * 200 }]),
      [end.id, { x: right + (marks.length > 0 ? column : 0), y: bounds.y }],
    ]),
  );
  return succeed({ project: placeRunner({ catalog, project }, runner.id, door), step: runner.id });
}

function placeRunner(ctx: ProjectContext, id: string, wanted: Position): Project {
  const diagram = drawFlow(ctx, flowOfStep(ctx.project, id) as Flow);
  const { width, height } = diagram.cards.get(id) ?? { width: 0, height: 0 };
  const place = clearPlace(diagram.geometry.spots, { x: wanted.x, y: wanted.y, width, height });
  return moveSteps(ctx.project, new Map([[id, place]]));
}
