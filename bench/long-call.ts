import type { Project } from "../engine/document/project.ts";
import { answering, automaticInput, timed } from "../engine/run/offline.ts";
import type { Program } from "../engine/machine/program.ts";
import type { Input } from "../engine/call/request.ts";
import { advance, startCall } from "../engine/run/run.ts";
import type { CallSetup, CallState } from "../engine/call/state.ts";

export type Move = { state: CallState; input: Input };

export const SETUP: CallSetup = {
  channel: "phone",
  direction: "inbound",
  startedAt: "2026-03-03T15:00:00Z",
  mode: "simulation",
};

/** A generated flow that loops back from its last step, and lets a call last a day. */
export function allowingLongCalls(project: Project): Project {
  const flows = project.flows.map((flow) => ({
    ...flow,
    steps: flow.steps.map((step) =>
      step.links.done === "end" ? { ...step, links: { ...step.links, done: "s0" } } : step,
    ),
  }));
  return { ...project, flows, settings: { ...project.settings, longestCallSeconds: 86_400 } };
}

/** The turns of a call in which the caller speaks and the model takes the first exit: each state, with the input given to it. */
export function play(program: Program, turns: number): Move[][] {
  let state = startCall(program, SETUP);
  const played: Move[][] = [[]];
  while (state.context.request) {
    const { request } = state.context;
    if (request.type === "listen" && played.length > turns) return played;
    const action =
      request.type === "choice"
        ? answering(state, { choice: request.choices[0]?.id })
        : ({ type: "say", party: "caller", text: "Yes" } as const);
    const input = automaticInput(program, state) ?? timed(program, state, action, "reviewer");
    if (request.type === "listen") played.push([]);
    played.at(-1)?.push({ state, input });
    state = advance(program, state, input);
  }
  throw new Error(`The call ended before turn ${turns}.`);
}
