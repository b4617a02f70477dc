import { compile, type Program } from "../engine/machine/program.ts";
import { advance } from "../engine/run/run.ts";
import { generateFlow } from "../integration/generated-flows.ts";
import { catalog } from "../nodes/index.ts";
import { allowingLongCalls, play, type Move } from "./long-call.ts";
import { atMost, timeInTurns, type Row } from "./measure.ts";

function programOf(steps: number): Program {
  return compile({ catalog, project: allowingLongCalls(generateFlow("deep", steps)) });
}

export default async function engine(): Promise<Row[]> {
  const [small, large] = [programOf(300), programOf(3000)];
  const turns = play(large, 1060);
  const samples = {
    small: play(small, 58).slice(10).flat(),
    early: turns.slice(10, 58).flat(),
    late: turns.slice(1000, 1048).flat(),
  };
  const replaying = (program: Program, moves: Move[]) => (): void => {
    for (const { state, input } of moves) advance(program, state, input);
  };
  const inputs = timeInTurns(
    {
      small: replaying(small, samples.small),
      early: replaying(large, samples.early),
      late: replaying(large, samples.late),
    },
    101,
  );
  const compiling = timeInTurns({ small: () => void programOf(200), large: () => void programOf(2000) }, 7);
  const each = (sample: keyof typeof samples): number => (inputs[sample] * 1000) / samples[sample].length;
  return [
    atMost(1.5, {
      what: "One input at 3,000 steps, against 300",
      ours: each("early"),
      baseline: each("small"),
      unit: "µs",
    }),
    atMost(1.5, {
      what: "One input at turn 1,000, against turn 10",
      ours: each("late"),
      baseline: each("early"),
      unit: "µs",
    }),
    atMost(20, {
      what: "Generate and compile 2,000 steps, against 200",
      ours: compiling.large,
      baseline: compiling.small,
      unit: "ms",
    }),
  ];
}
