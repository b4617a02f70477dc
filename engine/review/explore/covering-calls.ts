import { groupBy } from "../../../utils/group-by.ts";
import type { Vertex } from "../../kinds/graph.ts";
import type { Exit } from "../../kinds/kind.ts";
import { agentOf, attachedTools, boundaryOf } from "../../kinds/traits.ts";
import { remember } from "../remembered-calls.ts";
import { exitKey, pathTo, questionAt, type Moment } from "./call-tree.ts";
import type { Explorer } from "./explorer.ts";

export interface CoveringCall {
  /** The exit that it was chosen for, or the tool that ends it. */
  purpose: Untaken["purpose"] | { step: string; tool: string };
  moment: Moment;
  exits: Set<string>;
}

/** A covered exit that none of the calls takes yet, and the first moment that took it. */
interface Untaken {
  key: string;
  purpose: { step: string; exit: Exit };
  first: Moment;
}

const MOVES_TO_GO_ON = 40;
/** A call longer than this is hard to read, so it goes looking for no further exits. */
const LONG_CALL = 60;
const NATURAL_ENDINGS = new Set(["agent_hangup", "call_transfer"]);

const isOver = ({ state }: Moment): boolean => state.context.request === null;

function exitsOnTheWay(moment: Moment): Set<string> {
  return new Set(pathTo(moment).flatMap(({ exits }) => exits));
}

/** Makes a function that carries a call on to a natural ending, or has the caller hang up if none is near. */
export function finisher({ ctx, tree, search }: Explorer): (moment: Moment) => Moment {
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
  // An agent's own tools go with it to steps that have no link back.
  const followsLinks = !vertices.some((vertex) => agentOf(ctx, vertex.step) && hangsUpByTool(vertex));
  const isMet = (moment: Moment): boolean =>
    isOver(moment) && NATURAL_ENDINGS.has(moment.state.context.ending?.reason ?? "");
  return (from) => {
    let at = isOver(from)
      ? from
      : (search.towards({ steps, variables: [], isMet, followsLinks }, from, MOVES_TO_GO_ON, true) ?? from);
    // Once the agent has left there is no caller to hang up, and the steps that remain run their course.
    while (!isOver(at)) {
      const { request, ending } = at.state.context;
      const runsOn = ending || request?.type === "speech";
      at = tree.after(at, (runsOn && search.options(at)[0]?.move) || { type: "hangup", party: "caller" });
    }
    // The call is about to be written as a script, which plays it again.
    const path = pathTo(at);
    remember(
      tree.program,
      path.flatMap(({ inputs }) => inputs),
      path.flatMap(({ passed, state }) => [...passed, state]),
    );
    return at;
  };
}

/** The tool with which the agent ended a call. It is no exit, but it is a way for a call to go. */
function endingTool({ move, parent, state }: Moment): { step: string; tool: string } | undefined {
  const tool = move?.type === "answer" ? move.answer.tool : undefined;
  const step = parent?.state.context.leg.agent;
  return tool && step && state.context.ending?.reason === "agent_hangup" ? { step, tool } : undefined;
}

/** A call for each such tool that none of these ends by, with the caller speaking first where one does. */
function endedByTools({ tree }: Explorer, calls: readonly CoveringCall[]): CoveringCall[] {
  const shown = new Set(calls.map(({ moment }) => JSON.stringify(endingTool(moment))));
  const afterReply = ({ parent }: Moment): number => Number(parent?.state.context.request?.type === "choice");
  return tree.moments
    .filter((moment) => isOver(moment) && endingTool(moment))
    .sort((a, b) => afterReply(b) - afterReply(a))
    .flatMap((moment) => {
      const purpose = endingTool(moment);
      if (!purpose || shown.has(JSON.stringify(purpose))) return [];
      shown.add(JSON.stringify(purpose));
      return [{ purpose, moment, exits: exitsOnTheWay(moment) }];
    });
}

/** A few whole calls that between them take every covered exit, and end by each tool that ends calls. It stops at `most`. */
export function coveringCalls(explorer: Explorer, most = Infinity): CoveringCall[] {
  const { covered, search, tree } = explorer;
  const finish = finisher(explorer);
  const targets = new Map(
    [...tree.program.plan.graph.vertices.values()].flatMap(({ step, exits }) =>
      exits.map((exit) => [exitKey(step.id, exit.id), { step: step.id, exit }] as const),
    ),
  );
  const left = new Map<string, Untaken>(
    [...covered].flatMap(([key, first]) => {
      const purpose = targets.get(key);
      return purpose ? [[key, { key, purpose, first }] as const] : [];
    }),
  );
  const askedAt = groupBy(left.values(), ({ first: { parent } }) => (parent ? questionAt(parent) : ""));
  const takesOne = ({ exits }: Moment): boolean => exits.some((key) => left.has(key));
  const take = (moment: Moment): Set<string> => {
    const exits = exitsOnTheWay(moment);
    for (const key of exits) left.delete(key);
    return exits;
  };
  const goOn = (from: Moment, mayEnd: boolean): Moment | undefined => {
    const isWanted = ({ purpose, first }: Untaken): boolean =>
      mayEnd || (purpose.exit.type !== "silence" && !isOver(first));
    const steps = [...left.values()].filter(isWanted).map(({ purpose }) => purpose.step);
    const isMet = (moment: Moment): boolean => takesOne(moment) && (mayEnd || !isOver(moment));
    const knownMoves = (moment: Moment): string[] =>
      (askedAt.get(questionAt(moment)) ?? [])
        .filter((untaken) => left.has(untaken.key) && isWanted(untaken))
        .map(({ first }) => JSON.stringify(first.move));
    return steps.length > 0
      ? search.towards(
          { steps, variables: [], isMet, knownMoves, followsLinks: true },
          from,
          MOVES_TO_GO_ON,
          true,
        )
      : undefined;
  };

  const calls: CoveringCall[] = [];
  const longestFirst = [...left.values()].sort(
    ({ first: a }, { first: b }) => Number(isOver(a)) - Number(isOver(b)) || b.depth - a.depth,
  );
  for (const { key, purpose, first } of longestFirst) {
    if (!left.has(key)) continue;
    if (calls.length === most) break;
    let at = first;
    for (
      let next: Moment | undefined = first;
      next;
      next = !isOver(at) && at.depth < LONG_CALL ? goOn(at, false) : undefined
    )
      take((at = next));
    const moment = finish(isOver(at) ? at : (goOn(at, true) ?? at));
    calls.push({ purpose, moment, exits: take(moment) });
  }

  const takers = new Map<string, number>();
  for (const { exits } of calls) for (const key of exits) takers.set(key, (takers.get(key) ?? 0) + 1);
  const needed = calls.filter(({ exits }) => {
    if ([...exits].some((key) => takers.get(key) === 1)) return true;
    for (const key of exits) takers.set(key, (takers.get(key) ?? 0) - 1);
    return false;
  });
  return [...needed, ...endedByTools(explorer, needed)];
}
