import type { AnyStateNode, AnyTransitionDefinition, StateValue } from "xstate";
import type { Program } from "../../../engine/machine/program.ts";

/** One step's statechart, read from the machine that runs the call. */
export interface StepChart {
  name: string;
  states: string[];
  live: string;
  /** By position in `states`. One with no `from` is the step's own, and can be taken from any of them. */
  arrows: { from?: number; to: number }[];
  /** The transitions that leave the step. */
  exits: { from?: string; label: string; to: string }[];
}

/** The keys from the root down to the live state. */
export function statePath(value: StateValue | undefined): string[] {
  if (typeof value !== "object") return value === undefined ? [] : [value];
  return Object.entries(value).flatMap(([key, inner]) => [key, ...statePath(inner)]);
}

function transitionsOf(node: AnyStateNode): AnyTransitionDefinition[] {
  return [...(node.always ?? []), ...[...node.transitions.values()].flat()];
}

function isInside(node: AnyStateNode | undefined, ancestor: AnyStateNode): boolean {
  return node?.parent !== undefined && (node.parent === ancestor || isInside(node.parent, ancestor));
}

function chartOf(step: AnyStateNode, live: string): StepChart {
  const children: AnyStateNode[] = Object.values(step.states);
  const chart: StepChart = { name: step.key, states: Object.keys(step.states), live, arrows: [], exits: [] };
  for (const source of [...children, step]) {
    const from = source === step ? undefined : children.indexOf(source);
    for (const { target: [target] = [], description = "" } of transitionsOf(source)) {
      if (target?.parent === step) chart.arrows.push({ from, to: children.indexOf(target) });
      else if (target && !isInside(target, step)) {
        const to = target.description ?? target.key;
        chart.exits.push({
          from: source === step ? undefined : source.key,
          label: target.type === "final" ? "Ends" : description,
          to,
        });
      }
    }
  }
  return chart;
}

/** The present step's chart. During a briefing, that of the transfer around it follows. */
export function liveCharts({ machine }: Program, value: StateValue): StepChart[] {
  const charts: StepChart[] = [];
  let region: AnyStateNode | undefined = machine.root;
  // The path repeats flow, step, phase.
  for (let path = statePath(value); path.length >= 3; path = path.slice(3)) {
    const [flow = "", key = "", phase = ""] = path;
    const step: AnyStateNode | undefined = region?.states[flow]?.states[key];
    if (step) charts.unshift(chartOf(step, phase));
    region = step?.states[phase];
  }
  return charts;
}
