import { groupBy } from "../../../utils/group-by.ts";
import type { Vertex } from "../../kinds/graph.ts";
import type { Exit } from "../../kinds/kind.ts";
import { agentOf, attachedTools, boundaryOf } from "../../kinds/traits.ts";
import { cacheCall } from "../call-cache.ts";
import { exitKey, pathTo, requestKey, type SearchNode } from "./call-tree.ts";
import type { Explorer } from "./explorer.ts";

export interface CoveringCall {
  /** The exit that it was chosen for, or the tool that ends it. */
  purpose: RemainingExit["purpose"] | { step: string; tool: string };
  node: SearchNode;
  exits: Set<string>;
}

/** A covered exit that no chosen call takes yet, and the first node that took it. */
interface RemainingExit {
  key: string;
  purpose: { step: string; exit: Exit };
  first: SearchNode;
}

const EXTENSION_MOVES = 40;
/** A call longer than this is hard to read, so it is not extended to further exits. */
const LONG_CALL = 60;
const NATURAL_ENDINGS = new Set(["agent_hangup", "call_transfer"]);

const isOver = ({ state }: SearchNode): boolean => state.context.request === null;

function exitsOnPath(node: SearchNode): Set<string> {
  return new Set(pathTo(node).flatMap(({ exits }) => exits));
}

/** Returns a function that extends a call to a natural ending, or has the caller hang up if none is near. */
export function finisher({ ctx, tree, search }: Explorer): (node: SearchNode) => SearchNode {
  const vertices = [...tree.program.plan.graph.vertices.values()];
  const hangsUpByTool = ({ step }: Vertex): boolean =>
    attachedTools(ctx, step).some(({ tool }) => tool.endsCall);
  const steps = vertices
    .filter(
      (vertex) =>
        boundaryOf(ctx, vertex.step) === "hang-up" ||
        hangsUpByTool(vertex) ||
        vertex.exits.some(({ afterLeaving }) => afterLeaving),
    )
    .map(({ step }) => step.id);
  // An agent's tools work at later steps too, so an ending by tool needs no path of links.
  const followsLinks = !vertices.some((vertex) => agentOf(ctx, vertex.step) && hangsUpByTool(vertex));
  const isMet = (node: SearchNode): boolean =>
    isOver(node) && NATURAL_ENDINGS.has(node.state.context.ending?.reason ?? "");
  return (from) => {
    let at = isOver(from)
      ? from
      : (search.towards({ steps, variables: [], isMet, followsLinks }, from, EXTENSION_MOVES, true) ?? from);
    // Once the agent has left there is no caller to hang up, and the steps that remain run their course.
    while (!isOver(at)) {
      const { request, ending } = at.state.context;
      const runsOn = ending || request?.type === "speech";
      at = tree.after(at, (runsOn && search.options(at)[0]?.move) || { type: "hangup", party: "caller" });
    }
    // Writing the call as a script replays it, so its states are cached.
    const path = pathTo(at);
    cacheCall(
      tree.program,
      path.flatMap(({ inputs }) => inputs),
      path.flatMap(({ intermediateStates, state }) => [...intermediateStates, state]),
    );
    return at;
  };
}

/** The tool with which the agent ended a call. It is not an exit, but it deserves a test too. */
function endingTool({ move, parent, state }: SearchNode): { step: string; tool: string } | undefined {
  const tool = move?.type === "answer" ? move.answer.tool : undefined;
  const step = parent?.state.context.leg.agent;
  return tool && step && state.context.ending?.reason === "agent_hangup" ? { step, tool } : undefined;
}

/** One call for each ending tool that `calls` do not use, preferring one in which the caller spoke just before. */
function endedByTools({ tree }: Explorer, calls: readonly CoveringCall[]): CoveringCall[] {
  const shown = new Set(calls.map(({ node }) => JSON.stringify(endingTool(node))));
  const afterReply = ({ parent }: SearchNode): number =>
    Number(parent?.state.context.request?.type === "choice");
  return tree.nodes
    .filter((node) => isOver(node) && endingTool(node))
    .sort((a, b) => afterReply(b) - afterReply(a))
    .flatMap((node) => {
      const purpose = endingTool(node);
      if (!purpose || shown.has(JSON.stringify(purpose))) return [];
      shown.add(JSON.stringify(purpose));
      return [{ purpose, node, exits: exitsOnPath(node) }];
    });
}

/**
 * A greedy set cover: complete calls that together take every covered exit, up to `most` of them, plus one for each
 * tool that ends calls.
 */
export function coveringCalls(explorer: Explorer, most = Infinity): CoveringCall[] {
  const { covered, search, tree } = explorer;
  const finish = finisher(explorer);
  const targets = new Map(
    [...tree.program.plan.graph.vertices.values()].flatMap(({ step, exits }) =>
      exits.map((exit) => [exitKey(step.id, exit.id), { step: step.id, exit }] as const),
    ),
  );
  const remaining = new Map<string, RemainingExit>(
    [...covered].flatMap(([key, first]) => {
      const purpose = targets.get(key);
      return purpose ? [[key, { key, purpose, first }] as const] : [];
    }),
  );
  const askedAt = groupBy(remaining.values(), ({ first: { parent } }) => (parent ? requestKey(parent) : ""));
  const takesOne = ({ exits }: SearchNode): boolean => exits.some((key) => remaining.has(key));
  const take = (node: SearchNode): Set<string> => {
    const exits = exitsOnPath(node);
    for (const key of exits) remaining.delete(key);
    return exits;
  };
  const extend = (from: SearchNode, mayEnd: boolean): SearchNode | undefined => {
    const isWanted = ({ purpose, first }: RemainingExit): boolean =>
      mayEnd || (purpose.exit.type !== "silence" && !isOver(first));
    const steps = [...remaining.values()].filter(isWanted).map(({ purpose }) => purpose.step);
    const isMet = (node: SearchNode): boolean => takesOne(node) && (mayEnd || !isOver(node));
    const knownMoves = (node: SearchNode): string[] =>
      (askedAt.get(requestKey(node)) ?? [])
        .filter((exit) => remaining.has(exit.key) && isWanted(exit))
        .map(({ first }) => JSON.stringify(first.move));
    return steps.length > 0
      ? search.towards(
          { steps, variables: [], isMet, knownMoves, followsLinks: true },
          from,
          EXTENSION_MOVES,
          true,
        )
      : undefined;
  };

  const calls: CoveringCall[] = [];
  const longestFirst = [...remaining.values()].sort(
    ({ first: a }, { first: b }) => Number(isOver(a)) - Number(isOver(b)) || b.depth - a.depth,
  );
  for (const { key, purpose, first } of longestFirst) {
    if (!remaining.has(key)) continue;
    if (calls.length === most) break;
    let at = first;
    for (
      let next: SearchNode | undefined = first;
      next;
      next = !isOver(at) && at.depth < LONG_CALL ? extend(at, false) : undefined
    )
      take((at = next));
    const node = finish(isOver(at) ? at : (extend(at, true) ?? at));
    calls.push({ purpose, node, exits: take(node) });
  }

  const callsTaking = new Map<string, number>();
  for (const { exits } of calls)
    for (const key of exits) callsTaking.set(key, (callsTaking.get(key) ?? 0) + 1);
  const needed = calls.filter(({ exits }) => {
    if ([...exits].some((key) => callsTaking.get(key) === 1)) return true;
    for (const key of exits) callsTaking.set(key, (callsTaking.get(key) ?? 0) - 1);
    return false;
  });
  return [...needed, ...endedByTools(explorer, needed)];
}
