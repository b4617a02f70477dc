import type { JsonObject } from "../../utils/json.ts";
import { stepName } from "../kinds/catalog.ts";
import { graphOf, type Vertex } from "../kinds/graph.ts";
import type { ProjectContext } from "../kinds/kind.ts";

// The statechart of a project, as plain JSON. Each step is a state and each exit an event.

// XState reads a trailing `*` in an event's name as a wildcard.
const literal = (id: string): string => id.replaceAll("%", "%25").replaceAll("*", "%2A");
export const exitEvent = (exit: string): string => `exit:${literal(exit)}`;
export const gotoEvent = (step: string): string => `goto:${literal(step)}`;

const OWN_STATES = ["idle", "ended", "transferring"];

/** A readable state key for each step. Keys hold no dots or hashes, which XState reads as paths and ids. */
function stateKeys(ctx: ProjectContext): Map<string, string> {
  const taken = new Set([...OWN_STATES, ...Object.getOwnPropertyNames(Object.prototype)]);
  const counts = new Map<string, number>();
  const keys = new Map<string, string>();
  for (const { step } of graphOf(ctx).vertices.values()) {
    const name =
      stepName(ctx.catalog, step)
        .replace(/[.#\\\s]+/g, " ")
        .trim()
        .slice(0, 60) || "Step";
    let key = name;
    let count = counts.get(name) ?? 1;
    while (taken.has(key)) key = `${name} ${++count}`;
    counts.set(name, count);
    taken.add(key);
    keys.set(step.id, key);
  }
  return keys;
}

export function machineDefinition(ctx: ProjectContext): JsonObject {
  const { vertices, briefings, start } = graphOf(ctx);
  const keys = stateKeys(ctx);
  const keyOf = (id: string): string => keys.get(id) as string;

  /** States for the given steps, and the events that jump to one of them without a link. */
  const region = (ids: ReadonlySet<string>, nested: boolean): { states: JsonObject; jumps: JsonObject } => ({
    states: Object.fromEntries(
      [...ids].map((id) => [keyOf(id), stateOf(vertices.get(id) as Vertex, ids, nested)]),
    ),
    jumps: Object.fromEntries([...ids].map((id) => [gotoEvent(id), `.${keyOf(id)}`])),
  });

  const stateOf = (
    { step, links, briefing, exits }: Vertex,
    siblings: ReadonlySet<string>,
    nested: boolean,
  ): JsonObject => {
    const entry = { type: "enterStep", params: { step: step.id } };
    const on = Object.fromEntries(
      links
        .filter(({ to }) => siblings.has(to.id))
        .map(({ exit, to }) => [exitEvent(exit.id), { target: keyOf(to.id), reenter: true }]),
    );
    const briefed = briefings.get(step.id);
    if (nested || !briefing || !briefed) return { entry, on };
    // The transfer agent's states nest here, so leaving the transfer for any reason ends the second leg.
    const { states, jumps } = region(briefed.steps, true);
    const opening = exits.find(({ type }) => type === "briefing")?.id ?? "";
    return {
      entry,
      exit: "closeBriefing",
      initial: "transferring",
      on: { briefingOver: { target: ".transferring", actions: "resumeTransfer" }, ...on },
      states: {
        transferring: { on: { [exitEvent(opening)]: "briefing" } },
        briefing: { initial: keyOf(briefing.id), on: jumps, states },
      },
    };
  };

  const { states, jumps } = region(new Set(vertices.keys()), false);
  return {
    id: "call",
    description: ctx.project.name,
    initial: "idle",
    on: {
      input: { actions: "receive" },
      timer: { actions: "fireTimer" },
      end: { target: ".ended", actions: "finishCall" },
      ...jumps,
    },
    states: {
      idle: { on: { begin: { actions: "beginCall" }, ...(start && { start: keyOf(start.id) }) } },
      ...states,
      ended: { type: "final" },
    },
  };
}
