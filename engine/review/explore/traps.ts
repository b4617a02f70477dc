import { stepName } from "../../kinds/catalog.ts";
import { briefingSteps, type Vertex } from "../../kinds/graph.ts";
import { attachedTools, boundaryOf, conversationOf } from "../../kinds/traits.ts";
import { loopsAmong } from "../../checks/cycles.ts";
import type { Explorer } from "./explorer.ts";
import type { FindingDraft } from "./observed-findings.ts";

const MOST_NAMED = 4;

/** The steps that can follow one, ignoring silence. Undefined if the call can end or leave its subflow there. */
function successorsOf(
  { ctx, tree, proofs, reached }: Explorer,
  { step, exits, links, callee }: Vertex,
): string[] | undefined {
  const { graph } = tree.program.plan;
  const possible = ({ step: from, links: all }: Pick<Vertex, "step" | "links">): Vertex["links"] =>
    all.filter(
      ({ exit, to }) =>
        exit.type !== "silence" &&
        !proofs.pastHandOffs.has(to.id) &&
        !proofs.exits.get(from.id)?.has(exit.id),
    );
  const onwards = [...possible({ step, links }).map(({ to }) => to.id), ...(callee ? [callee.id] : [])];
  const leaves = exits.some(
    ({ id, afterLeaving, type }) => (afterLeaving || type === "back") && !proofs.exits.get(step.id)?.has(id),
  );
  const boundary = boundaryOf(ctx, step);
  if (leaves || proofs.pastHandOffs.has(step.id) || (boundary && boundary !== "start")) return undefined;
  // A step that leads nowhere is a finding of its own.
  if (!conversationOf(ctx, step))
    return onwards.length > 0 ? (callee ? onwards.slice(0, -1) : onwards) : undefined;

  const agent = graph.vertices.get(reached.get(step.id)?.state.context.leg.agent ?? "");
  const holders = agent ? [step, agent.step] : [step];
  if (holders.some((holder) => attachedTools(ctx, holder).some(({ tool }) => tool.endsCall)))
    return undefined;
  if (graph.anywhere.some(({ anywhere }) => anywhere?.goBackWhenDone) && onwards.length === 0)
    return undefined;
  const byTool = agent
    ? possible(agent)
        .filter(({ exit }) => exit.type === "tool")
        .map(({ to }) => to.id)
    : [];
  return [...onwards, ...byTool, ...graph.anywhere.filter(({ id }) => reached.has(id)).map(({ id }) => id)];
}

/** The steps and loops that a phone call reaches and can never leave. */
export function trapsIn(explorer: Explorer): FindingDraft[] {
  const { ctx, tree, reached } = explorer;
  const { plan } = tree.program;
  const briefing = briefingSteps(ctx);
  const successors = new Map(
    [...plan.graph.vertices].map(([id, vertex]) => [id, successorsOf(explorer, vertex)]),
  );
  const next = (id: string): string[] => successors.get(id) ?? [];
  const ids = [...successors.keys()].filter((id) => successors.get(id));
  const waitsThere = (id: string): boolean => conversationOf(ctx, plan.step(id)) !== undefined;
  const groups = [
    ...loopsAmong(ids, next),
    ...ids.filter((id) => next(id).length === 0 && waitsThere(id)).map((id) => [id]),
  ];
  return groups.flatMap((group): FindingDraft[] => {
    const members = new Set(group);
    if (group.some((id) => briefing.has(id) || next(id).some((to) => !members.has(to)))) return [];
    const [step] = group
      .filter(
        (id) =>
          reached.get(id)?.state.context.request && reached.get(id)?.state.context.setup.channel === "phone",
      )
      .sort((a, b) => (reached.get(a)?.index ?? 0) - (reached.get(b)?.index ?? 0));
    if (step === undefined) return [];
    const names = group.slice(0, MOST_NAMED).map((id) => stepName(ctx.catalog, plan.step(id)));
    const where =
      group.length === 1
        ? `at ${names[0]}`
        : `in the loop of ${names.join(", ")}${group.length > MOST_NAMED ? " and others" : ""}`;
    const message = `A caller ${where} can only hang up or fall silent: no exit that can be taken leads to an ending. Add a way out.`;
    return [{ code: "caller-trapped", step, message }];
  });
}
