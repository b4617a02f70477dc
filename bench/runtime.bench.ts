import { traceOf } from "../engine/run/run.ts";
import { fixed, rule, contextOf, step, words } from "../nodes/scripted-call.testing.ts";
import { tool } from "../nodes/tool-call.testing.ts";
import { fixedSecrets, loadRuntime, orThrow, type LiveCall, type Model } from "../runtime/index.ts";
import { CHOOSE_TOOL } from "../runtime/model/agent.ts";
import { atMost, ratioOf, type Row } from "./measure.ts";

const CALLS = 10_000;
const WARM_UP_CALLS = 2000;
const TURNS = 10;

/** Two steps that lead to each other, each with a rule, two worded exits and the agent's tools. */
function flow(): object {
  const conditions = [
    rule("vip", "tries > 99"),
    words("next", "they change the subject"),
    words("done", "they are done"),
  ];
  const tools = ["current-time", "pause-and-listen", "recording"].map((kind) => tool(kind));
  const prompt = "You answer for a dental practice. The caller is {{name}}. Be brief and kind. ".repeat(10);
  const links = (next: string): Record<string, string> => ({ next, vip: "bye", done: "bye" });
  const steps = [
    step("desk", "agent", { prompt, greeting: fixed("Hello, {{name}}.") }, links("count"), {
      conditions,
      tools,
    }),
    step("count", "update-state", { updates: [{ variable: "tries", value: "tries + 1" }] }, { done: "talk" }),
    step("talk", "conversation", { instruction: "Ask what else {{name}} needs." }, links("count"), {
      conditions,
    }),
    step("bye", "end"),
  ];
  return contextOf(steps, {
    settings: { timezone: "America/New_York", silence: { remindAfterSeconds: 600 } },
    variables: [
      { name: "name", input: true },
      { name: "tries", type: "number", initial: 0 },
    ],
  }).project;
}

/** A model with no latency, so that only our overhead is measured. It takes the first exit on every other turn. */
const model: Model = {
  async complete({ mustUseTool, messages }) {
    if (!mustUseTool) return { text: "Of course. Is there anything else that I can help with?" };
    const last = messages.findLast(({ role }) => role === "user");
    const condition = last?.role === "user" && last.text.startsWith("Also") ? "1" : "none";
    return { text: "", call: { name: CHOOSE_TOOL, arguments: { condition } } };
  },
};

function heapAfterCollecting(): number {
  globalThis.gc?.();
  return process.memoryUsage().heapUsed;
}

/** Wall time includes other processes, and CPU time includes GC threads. Both are upper bounds, so take the lesser. */
async function ownMilliseconds(work: () => Promise<void>): Promise<number> {
  const [cpu, start] = [process.cpuUsage(), performance.now()];
  await work();
  const wall = performance.now() - start;
  const { user, system } = process.cpuUsage(cpu);
  return Math.min(wall, (user + system) / 1000);
}

export default async function runtime(): Promise<Row[]> {
  const secrets = fixedSecrets({ key: { value: "a-key-that-is-looked-for-in-every-answer", hosts: [] } });
  const loaded = orThrow(await loadRuntime(flow(), { model, secrets }));
  let listens = (): void => {};
  const nextTurn = (): Promise<void> => new Promise((resolve) => (listens = resolve));
  const voice = { say(): void {}, listen: (): void => listens() };

  /** Opens the calls, then plays their turns round-robin. */
  async function play(count: number): Promise<{ calls: LiveCall[]; times: Float64Array }> {
    const calls: LiveCall[] = [];
    for (let index = 0; index < count; index++) {
      const greeted = nextTurn();
      calls.push(orThrow(await loaded.startCall({ voice, variables: { name: `Caller ${index}` } })));
      await greeted;
    }
    const times = new Float64Array(count * TURNS);
    for (let turn = 0; turn < TURNS; turn++) {
      for (const [index, call] of calls.entries()) {
        times[turn * count + index] = await ownMilliseconds(() => {
          const replied = nextTurn();
          call.hear(`${turn % 2 ? "Also" : "Well"}, I would like to move appointment ${index}.`);
          return replied;
        });
      }
    }
    return { calls, times };
  }

  for (const call of (await play(WARM_UP_CALLS)).calls) await call.suspend();
  const before = heapAfterCollecting();
  const { calls, times } = await play(CALLS);
  const bytes = heapAfterCollecting() - before;

  for (const call of calls) {
    const heard = traceOf((await call.suspend()).state).filter((entry) => entry.type === "said").length;
    if (heard !== 1 + 2 * TURNS) throw new Error(`A call had ${heard} lines, so it did not run as meant.`);
  }
  const percentile = (share: number): number => times.toSorted()[Math.floor(times.length * share)] ?? NaN;
  return [
    atMost(1, {
      what: "Runtime: heap for each of 10,000 open calls, transcript included, beside the budget",
      ours: bytes / CALLS / 1000,
      baseline: 50,
      unit: "kB",
    }),
    ...[0.5, 0.99].map((share) =>
      ratioOf({
        what: `Runtime: own time for a caller's turn, ${share * 100}th percentile, beside a model's first token`,
        ours: percentile(share),
        baseline: 400,
        unit: "ms",
      }),
    ),
  ];
}
