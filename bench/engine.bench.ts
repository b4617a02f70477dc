import { assign, createMachine, initialTransition, transition } from "xstate";
import { compile } from "../engine/machine/program.ts";
import { advance } from "../engine/run/run.ts";
import { catalog } from "../nodes/index.ts";
import { generateFlow } from "../integration/generated-flows.ts";
import { allowingLongCalls, play, type Move } from "./long-call.ts";
import { atMost, timeInTurns, type Row } from "./measure.ts";

/** A ring of states, each left by one event with one `assign`. */
function bareTransitions(states: number, count: number): () => void {
  const counted = assign({ count: ({ context }) => (context as { count: number }).count + 1 });
  const ring = Array.from({ length: states }, (_, index) => [
    `s${index}`,
    { on: { next: { target: `s${(index + 1) % states}`, actions: counted } } },
  ]);
  const machine = createMachine({
    context: { count: 0 },
    initial: "s0",
    states: Object.fromEntries(ring) as never,
  });
  let [snapshot] = initialTransition(machine);
  return () => {
    for (let done = 0; done < count; done++) [snapshot] = transition(machine, snapshot, { type: "next" });
  };
}

export default async function engine(): Promise<Row[]> {
  const program = compile({ catalog, project: allowingLongCalls(generateFlow("deep", 3000)) });
  const turns = play(program, 1060);
  // The flow repeats every two turns, so both samples have the same inputs at the same kinds of step.
  const early = turns.slice(10, 58).flat();
  const late = turns.slice(1000, 1048).flat();
  if (early.length !== late.length) throw new Error("The two stretches of the call are not alike.");
  const replaying = (moves: Move[]) => (): void => {
    for (const { state, input } of moves) advance(program, state, input);
  };
  const times = timeInTurns(
    {
      early: replaying(early),
      late: replaying(late),
      bare: bareTransitions(3000, early.length),
    },
    301,
  );
  const each = (milliseconds: number, moves: Move[]): number => (milliseconds * 1000) / moves.length;
  return [
    atMost(2, {
      what: "Engine: one input, beside a bare XState transition",
      ours: each(times.early, early),
      baseline: each(times.bare, early),
      unit: "µs",
    }),
    atMost(1, {
      what: "Engine: one input at turn 1,000, beside turn 10",
      ours: each(times.late, late),
      baseline: each(times.early, early),
      unit: "µs",
    }),
  ];
}
