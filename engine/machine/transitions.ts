import type { EndReason } from "../call/trace.ts";
import type { Step } from "../document/project.ts";
import { asksModel } from "../kinds/behaviour/ask-model.ts";
import { interrupterOf, type Route } from "../kinds/behaviour/routes.ts";
import { exitTarget } from "../kinds/exits.ts";
import type { Exit } from "../kinds/kind.ts";
import type { Transition } from "./implementations.ts";
import type { Region } from "./region.ts";

// The transitions between steps. XState takes the first of a list whose guard holds, and else asks the parent state.

/** One transition for where an exit leads, or two if live calls go elsewhere than the rest. */
function toTargets(
  region: Region,
  step: Step,
  exit: Exit,
  describe: (targets?: "test" | "live") => Transition,
): Transition[] {
  if (exit.never) return [];
  const [live, test] = (["live", "test"] as const).map((it) => exitTarget(region.plan.ctx, step, exit, it));
  const to = (target: Step | undefined, targets?: "test" | "live"): Transition[] =>
    target && region.phases.has(target.id)
      ? [
          {
            description: exit.label,
            ...describe(targets),
            target: region.target(target.id),
            ...(target === step && { reenter: true }),
          },
        ]
      : [];
  return live === test ? to(live) : [...to(live, "live"), ...to(test, "test")];
}

/** The links of a step's outcomes, *otherwise* and silence. A fallback also takes each outcome that has no link. */
export function linkTransitions(region: Region, step: Step): Transition[] {
  const { exits, links } = region.plan.vertex(step.id);
  const unlinked = exits.filter((exit) => exit.fallback && !links.some((link) => link.exit === exit));
  return exits
    .filter(({ type }) => type === "outcome" || type === "otherwise" || type === "silence")
    .flatMap((exit) => {
      const taken = [exit, ...unlinked.filter(({ fallback }) => fallback === exit.id)].map(({ id }) => id);
      return toTargets(region, step, exit, (targets) => ({
        guard: { type: "exitIs", params: { exits: taken, targets } },
        actions: { type: "followLink", params: { exit: exit.id, label: exit.label } },
      }));
    });
}

/** The exits of the tools that a step holds, such as a transfer tool's destinations. */
export function toolTransitions(region: Region, step: Step): Transition[] {
  const exits = region.plan.vertex(step.id).exits.filter(({ type }) => type === "tool");
  return exits.flatMap((exit) =>
    toTargets(region, step, exit, (targets) => ({
      guard: { type: "toolExitIs", params: { holder: step.id, exit: exit.id, targets } },
      actions: { type: "followToolLink", params: { exit: exit.id, label: exit.label } },
    })),
  );
}

/** Rules in order for `decide`, and worded conditions for `choose`. A way back raises `goBack` instead of leaving. */
export function routeTransitions(
  region: Region,
  routes: readonly Route[],
  step?: Step,
): { decide: Transition[]; choose: Transition[] } {
  const [decide, choose]: [Transition[], Transition[]] = [[], []];
  for (const route of routes) {
    const to = { exit: step?.links[route.id], anywhere: interrupterOf(route), back: undefined }[route.leads];
    if (to !== undefined && !region.phases.has(to)) continue;
    if (route.type === "rule" && asksModel(route.text)) {
      const guard = { type: "ruleAsksModel", params: route } as const;
      decide.push({ guard, actions: { type: "askForRule", params: route } });
    }
    (route.type === "rule" ? decide : choose).push({
      description: route.label,
      guard: { type: route.type === "rule" ? "ruleHolds" : "modelChose", params: route },
      actions: { type: "followRoute", params: route },
      target: to && region.target(to),
    });
  }
  return { decide, choose };
}

export function endingTransitions(region: Region, reasons: readonly EndReason[]): Transition[] {
  return reasons.map((reason) => ({
    guard: { type: "endsAs", params: { reason } },
    target: region.ending(reason),
  }));
}

/** To each step that a failure can return to: where the agent was talking, or a step that listens by itself. */
export function returnToAgentTransitions(region: Region): Transition[] {
  const to = (step: string, conversing: boolean): Transition => ({
    guard: { type: "lastWaitedAt", params: { step, conversing } },
    actions: "restoreWait",
    target: region.target(step, conversing ? "speaking" : undefined),
  });
  return [...region.phases].flatMap(([step, phases]) => [
    ...(phases.speaking ? [to(step, true)] : []),
    ...(Object.values(phases).some(({ listens }) => listens) ? [to(step, false)] : []),
  ]);
}

/** To each step that can be interrupted, if any from-anywhere step has a way back. */
export function goBackTransitions(region: Region): Transition[] {
  const goesBack = ({ anywhere }: Step): unknown => anywhere?.goBackWhenDone || anywhere?.goBack?.length;
  if (!region.anywhere.some((route) => goesBack(region.plan.step(interrupterOf(route))))) return [];
  return [...region.phases]
    .filter(([, phases]) => phases.speaking)
    .map(([step]) => ({
      guard: { type: "interruptedAt", params: { step } },
      actions: "endInterruption",
      target: region.target(step, "speaking"),
    }));
}
