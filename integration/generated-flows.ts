import { createProject, type Project, type Step } from "../engine/document/project.ts";

export const SHAPES = ["deep", "wide", "long-links", "subflows"] as const;
export type Shape = (typeof SHAPES)[number];

/** A realistic step that goes on to `next`, or to `other` by its second exit. */
function stepAt(id: string, index: number, next: string, other: string): Step {
  const base = { id, name: `Step ${id}` };
  switch (index % 5) {
    case 1:
      return {
        ...base,
        kind: "update-state",
        config: { updates: [{ variable: "tries", value: "tries + 1" }] },
        links: { done: next },
      };
    case 2:
      return {
        ...base,
        kind: "branch",
        config: {},
        conditions: [{ id: "many", type: "rule", text: `tries >= ${index}` }],
        links: { many: other, otherwise: next },
      };
    case 3:
      return {
        ...base,
        kind: "say",
        config: { line: { mode: "fixed", text: `Thank you, {{name}}. That was part ${index}.` } },
        links: { next },
      };
    default:
      return {
        ...base,
        kind: "conversation",
        config: {
          instruction: `Ask about topic ${index}, and confirm the answer with the caller before moving on.`,
        },
        conditions: [
          { id: "yes", type: "words", text: `The caller confirms topic ${index}` },
          { id: "no", type: "words", text: "The caller wants something else" },
        ],
        links: { yes: next, no: other },
      };
  }
}

function chain(prefix: string, length: number, last: string, otherOf: (index: number) => number): Step[] {
  const idOf = (index: number): string => (index >= length ? last : `${prefix}${index}`);
  return Array.from({ length }, (_, index) =>
    stepAt(idOf(index), index, idOf(index + 1), idOf(otherOf(index))),
  );
}

function plain(id: string, kind: string, next?: string, config: Step["config"] = {}): Step {
  return { id, kind, name: id, config, links: next === undefined ? {} : { next } };
}

function bodyOf(shape: Shape, length: number): { main: Step[]; subflows: Step[][] } {
  if (shape === "deep") return { main: chain("s", length, "end", (index) => index + 2), subflows: [] };
  if (shape === "long-links") {
    // Only a step that waits links backwards, so that no loop is endless.
    const far = (index: number): number => (index % 5 === 2 ? index + 7 : (index * 7919 + 13) % length);
    return { main: chain("s", length, "end", far), subflows: [] };
  }
  if (shape === "wide") {
    const idOf = (index: number): string => (index < length ? `s${index}` : "end");
    const main = Array.from({ length }, (_, index): Step => {
      const children = [1, 2, 3, 4]
        .map((offset) => idOf(index * 4 + offset))
        .filter((id, at) => id !== "end" || at === 0);
      const conditions = children.map((_, at) => ({
        id: `c${at}`,
        type: "words" as const,
        text: `The caller asks about ${index}.${at}`,
      }));
      return {
        ...stepAt(idOf(index), 0, "", ""),
        conditions,
        links: Object.fromEntries(children.map((id, at) => [`c${at}`, id])),
      };
    });
    return { main, subflows: [] };
  }
  const count = Math.max(1, Math.floor(length / 15));
  const subflows = Array.from({ length: count }, (_, flow) => {
    const inner = Math.floor((length + flow) / count) - 3;
    const prefix = `f${flow}-`;
    return [
      plain(`${prefix}start`, "start", `${prefix}0`),
      ...chain(prefix, inner, `${prefix}return`, (index) => index + 2),
      plain(`${prefix}return`, "return"),
    ];
  });
  const main = subflows.map((_, flow) => ({
    ...plain(`s${flow}`, "subflow", undefined, { flow: `flow${flow}` }),
    links: { otherwise: flow + 1 < count ? `s${flow + 1}` : "end" },
  }));
  return { main, subflows };
}

/** A flow of exactly `steps` steps (10 or more) with no errors, laid out on a grid. */
export function generateFlow(shape: Shape, steps: number): Project {
  const { main, subflows } = bodyOf(shape, steps - 3);
  const agent = plain("agent", "agent", "s0", { prompt: "You are a receptionist.", goesStraightOn: true });
  const flows = [
    {
      id: "main",
      name: "Main",
      steps: [plain("start", "start", "agent"), agent, ...main, plain("end", "end")],
    },
    ...subflows.map((inner, index) => ({ id: `flow${index}`, name: `Part ${index + 1}`, steps: inner })),
  ];
  const positions = flows.flatMap((flow) => {
    const columns = Math.ceil(Math.sqrt(flow.steps.length));
    return flow.steps.map(
      ({ id }, index) => [id, { x: (index % columns) * 380, y: Math.floor(index / columns) * 340 }] as const,
    );
  });
  return createProject({
    name: `${shape} ${steps}`,
    variables: [
      { name: "tries", type: "number", initial: 0 },
      { name: "name", type: "text", initial: "there" },
    ],
    flows,
    layout: { positions: Object.fromEntries(positions) },
  });
}

const EDITS = 4;

/** A copy with the same few edits at any size, spread through it: steps are renamed, and exits lead elsewhere. */
export function reworded(project: Project): Project {
  const copy = structuredClone(project);
  const forks = copy.flows
    .flatMap((flow) => flow.steps)
    .filter(({ conditions = [] }) => conditions.length > 1);
  for (let edit = 0; edit < EDITS; edit++) {
    const step = forks[Math.floor(((edit + 0.5) * forks.length) / EDITS)];
    const [first, second] = step?.conditions ?? [];
    if (!step || !first || !second) continue;
    Object.assign(step, {
      name: `${step.name} again`,
      links: { ...step.links, [second.id]: step.links[first.id] },
    });
  }
  return copy;
}
