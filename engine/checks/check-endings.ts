import type { Step } from "../document/project.ts";
import { graphOf, stepsFrom, type Vertex } from "../kinds/graph.ts";
import type { Exit, ProjectContext } from "../kinds/kind.ts";
import { agentOf, conversationOf } from "../kinds/traits.ts";
import { namesOf } from "./check-loops.ts";
import { loopsAmong } from "./cycles.ts";
import { warning, type Finding, type ReportProblem } from "../document/problem.ts";
import { canEnd, neverComesBack, stepsWithWayOut } from "./ways-out.ts";

// Checks that a call can go on from each step, and can end.

function needsLink(step: Step, { id, type, unlinked, never, leadsTo }: Exit): boolean {
  return !unlinked && !never && !leadsTo && type !== "briefing" && !Object.hasOwn(step.links, id);
}

/** An exit that the step takes regardless of links. An unlinked condition or destination is skipped instead. */
function isOutcome({ type }: Exit): boolean {
  return type === "outcome" || type === "otherwise";
}

function unlinkedExit(exit: Exit): Finding {
  const effect = isOutcome(exit) ? "the flow goes no further that way" : "it is never taken";
  return warning("unlinked-exit", `The exit "${exit.label}" is not linked, so ${effect}. Link it to a step.`);
}

/** The steps of interruptions that return when their links run out. A hand-off ends an interruption. */
function goingBack(ctx: ProjectContext, all: readonly Vertex[]): Set<string> {
  const interrupters = all.map(({ step }) => step).filter((step) => step.anywhere?.goBackWhenDone);
  if (interrupters.length === 0) return new Set();
  const agents = all.filter(({ step }) => agentOf(ctx, step)?.isTransferAgent === false);
  const handsOff = (step: Step): boolean => agents.length > 1 && agentOf(ctx, step) !== undefined;
  return stepsFrom(graphOf(ctx).vertices, interrupters, handsOff);
}

export function checkEndings(ctx: ProjectContext, reached: ReadonlySet<string>, report: ReportProblem): void {
  const { vertices, start } = graphOf(ctx);
  const all = [...vertices.values()].filter(({ step }) => reached.has(step.id));
  const wayOut = stepsWithWayOut(ctx, all);
  const returning = goingBack(ctx, all);
  let deadEnds = 0;
  for (const { step, exits, links } of all) {
    const talks = conversationOf(ctx, step) !== undefined;
    // A conversation replies and stays, so its links never run out.
    const goesBack = returning.has(step.id) && !talks;
    const unlinked = neverComesBack(ctx, step) ? [] : exits.filter((exit) => needsLink(step, exit));
    if (goesBack && unlinked.some(isOutcome)) wayOut.add(step.id);
    if (!goesBack && !wayOut.has(step.id) && links.length + Object.keys(step.links).length === 0) {
      const other = !talks ? "" : step.anywhere ? ", or give it a way back" : ", or give the agent End call";
      const message = `The call has nowhere to go from here. Link one of its exits to the next step${other}.`;
      report(step, warning("dead-end", message));
      deadEnds++;
    } else {
      for (const exit of unlinked)
        if (!goesBack || !isOutcome(exit)) report(step, unlinkedExit(exit), exit.id);
    }
  }

  // A dead end has already been reported where the ending is missing.
  if (start && deadEnds === 0 && all.length > 1 && !all.some((vertex) => canEnd(ctx, vertex))) {
    const message =
      "Nothing in this flow ends the call, so the caller has to hang up. Add an End or a Transfer.";
    return report(start, warning("no-way-to-end", message));
  }
  const next = (id: string): string[] => vertices.get(id)?.links.map(({ to }) => to.id) ?? [];
  // A step that runs a subflow can leave by whatever way the subflow's steps can.
  const leaves = (id: string): boolean => {
    const { callee } = vertices.get(id) as Vertex;
    const inner = callee ? [...stepsFrom(vertices, [callee])] : [];
    const escapes = (other: string): boolean => {
      const vertex = vertices.get(other) as Vertex;
      return canEnd(ctx, vertex) || (wayOut.has(other) && conversationOf(ctx, vertex.step) !== undefined);
    };
    return wayOut.has(id) || inner.some(escapes);
  };
  for (const loop of loopsAmong([...reached], next)) {
    const inside = new Set(loop);
    if (loop.some((id) => next(id).some((to) => !inside.has(to))) || loop.some(leaves)) continue;
    const message = `No link leads out of the loop through ${namesOf(ctx, loop)}. Add a way out that ends the call.`;
    report((vertices.get(loop[0] as string) as Vertex).step, warning("no-way-to-end", message));
  }
}
