import { describe, expect, test } from "vitest";
import { createActor, createMachine } from "xstate";
import { END_REASONS } from "../../engine/call/trace.ts";
import { ENGINE_PHASES } from "../../engine/machine/phases.ts";
import { compile } from "../../engine/machine/program.ts";
import { explore } from "../../engine/review/explore.ts";
import { modelView } from "../../engine/run/model-view.ts";
import { replay } from "../../engine/run/recording.ts";
import { nextDeadline, traceOf } from "../../engine/run/run.ts";
import { exportProject } from "../../formats/export.ts";
import { contextAt, EXAMPLES } from "../../formats/samples.testing.ts";
import { catalog } from "../../nodes/index.ts";
import {
  contextOf,
  fixed,
  rule,
  ScriptedCall,
  SETUP,
  step,
  words,
} from "../../nodes/scripted-call.testing.ts";
import { loadMachine, orThrow } from "../../runtime/index.ts";
import { everyKind } from "../samples.ts";

async function exported(ctx) {
  const { files } = await exportProject(ctx, "xstate", { draft: true });
  return JSON.parse(files[0].text);
}

/** Plays a call on an exported file as a user's program would: with a real actor, and no project. */
function play(file, { setup, inputs }) {
  const loaded = orThrow(loadMachine(file));
  const actor = createActor(createMachine(file).provide(loaded.implementations));
  actor.subscribe({ error: () => {} });
  actor.start().send({ type: "begin", setup });
  for (const input of inputs) if (actor.getSnapshot().status === "active") actor.send(input);
  const snapshot = actor.getSnapshot();
  if (snapshot.error) throw snapshot.error;
  const trace = loaded.trace(snapshot);
  return {
    loaded,
    snapshot,
    trace,
    path: trace.flatMap(({ type, step: id }) => (type === "step" ? [id] : [])),
  };
}

test.each([...EXAMPLES, "every kind"])("the export of %s gives the simulator's traces", async (path) => {
  const ctx = path === "every kind" ? { project: everyKind(), catalog } : await contextAt(path);
  const [file, program] = [await exported(ctx), compile(ctx)];
  const { calls } = explore(ctx, { showsCalls: true }).shown;
  expect(calls.length).toBeGreaterThan(1);
  for (const { run } of calls)
    for (const inputs of [run.inputs, run.inputs.slice(0, run.inputs.length >> 1)]) {
      const simulated = replay(program, { ...run, inputs });
      const { loaded, snapshot, trace } = play(file, { ...run, inputs });
      expect(trace).toEqual(traceOf(simulated));
      expect(loaded.modelView(snapshot).system).toBe(modelView(program, simulated).system);
      expect(loaded.nextDeadline(snapshot)).toBe(nextDeadline(program, simulated));
      expect(snapshot.status).toBe(simulated.context.request ? "active" : "done");
    }
});

// If our own code chose a target, changing the file's would not move the call.
describe("the statechart picks every target", () => {
  const say = (id, links, more) => step(id, "say", { line: fixed(id) }, links, more);
  const ctx = contextOf(
    [
      step(
        "desk",
        "agent",
        { greeting: fixed("Hello") },
        { go: "branch", call: "transfer" },
        { conditions: [words("go"), words("call")] },
      ),
      step(
        "branch",
        "branch",
        {},
        { big: "sub", positive: "decoy" },
        { conditions: [rule("big", "n > 5"), rule("positive", "n > 0")] },
      ),
      step("sub", "subflow", { flow: "inner" }, { otherwise: "end" }),
      step("transfer", "transfer", { destination: "front" }),
      say("help", {}, { anywhere: { ...words("a"), goBackWhenDone: true } }),
      step("decoy", "conversation", { opening: "Decoy" }),
      step("end", "end"),
    ],
    {
      variables: [{ name: "n", type: "number", initial: 9 }],
      destinations: [{ id: "front", name: "Front", live: "+14155550101" }],
      flows: [
        {
          id: "inner",
          name: "Inner",
          steps: [step("in", "start", {}, { next: "out" }), step("out", "return")],
        },
      ],
    },
  );
  const runOf = ({ inputs }) => ({ setup: SETUP, inputs });
  const through = runOf(new ScriptedCall(ctx).choose("go"));
  const interrupted = runOf(new ScriptedCall(ctx).choose("anywhere:help"));
  const failed = runOf(new ScriptedCall(ctx).choose("call").outcome("busy"));
  const main = (file) => file.states.Main.states;
  const toDesk = (transitions) => transitions.find(({ target }) => target === "#desk.speaking");

  test.each([
    ["a link", through, "sub", (file) => main(file).sub.on.exit[0]],
    ["a worded condition", through, "desk", (file) => main(file).desk.states.choosing.on.choose[0]],
    ["a rule", through, "branch", (file) => main(file).branch.states.deciding.on.decide[0]],
    ["a subflow's call", through, "sub", (file) => main(file).sub.on.callSubflow[0]],
    ["a subflow's return", through, "out", (file) => file.states.Inner.on.return[0]],
    ["a from-anywhere entry", interrupted, "desk", (file) => file.on.choose[0]],
    ["a way back", interrupted, "help", (file) => toDesk(file.on.goBack)],
    ["a return to the agent", failed, "transfer", (file) => toDesk(file.on.returnToAgent)],
  ])("%s", async (_, run, from, transitionIn) => {
    const file = await exported(ctx);
    expect(play(file, run).path).not.toContain("decoy");
    transitionIn(file).target = "#decoy";
    expect(play(file, run).path.join(" ")).toContain(`${from} decoy`);
  });

  test("rules are guards, in order", async () => {
    const [swapped, reworded] = [await exported(ctx), await exported(ctx)];
    main(swapped).branch.states.deciding.on.decide.reverse();
    main(reworded).branch.states.deciding.on.decide[0].guard.params.text = "n > 50";
    for (const file of [swapped, reworded]) expect(play(file, through).path.at(-1)).toBe("decoy");
  });

  test("each ending is a final state", async () => {
    const file = await exported(ctx);
    for (const reason of Object.keys(END_REASONS)) expect(file.states[reason].type).toBe("final");
    expect(play(file, through).snapshot).toMatchObject({ status: "done", value: "agent_hangup" });
  });

  test("a move that the statechart does not declare is an error, and never a silent wait", async () => {
    const file = await exported(ctx);
    delete main(file).desk.states.greeting.on["phase.listening"];
    expect(() => play(file, through)).toThrow('The step "desk" has no transition for phase.listening.');
  });

  test("a step's words are in its own state", async () => {
    const file = await exported(ctx);
    main(file).desk.meta.step.config.greeting.text = "Good morning";
    expect(play(file, through).trace.find(({ type }) => type === "said").text).toBe("Good morning");
  });
});

test("a call passes through its steps' phases", async () => {
  const call = new ScriptedCall(await contextAt("public/examples/dental-line.callboard.json"));
  const phasesOf = (kind) => {
    const states = Object.values(call.program.machine.root.states).flatMap((flow) =>
      Object.values(flow.states),
    );
    const found = states.find(({ config }) => call.program.plan.step(config.entry.params.step).kind === kind);
    return Object.keys(found.states);
  };
  expect(phasesOf("agent")).toEqual(expect.arrayContaining(["speaking", "listening", "deciding"]));
  expect(phasesOf("transfer")).toEqual(
    expect.arrayContaining(["announcing", "ringing", "briefing", "bridging", "cancelling"]),
  );

  const updates = [{ variable: "upset", value: 'llm: "Upset?"' }];
  const asking = new ScriptedCall(
    contextOf([step("desk", "agent", {}, { otherwise: "note" }), step("note", "update-state", { updates })]),
  );
  expect(asking.state.value).toEqual({ Main: { desk: "listening" } });
  expect(asking.say().state.value).toEqual({ Main: { note: "asking" } });
});

test("every kind's phases have names of their own, and move only to phases that exist", () => {
  for (const { kind, behaviour } of [...catalog.kinds.values(), catalog.unknown])
    for (const [name, { next = [] }] of Object.entries(behaviour)) {
      expect(ENGINE_PHASES, kind).not.toHaveProperty(name);
      expect(Object.keys({ ...behaviour, ...ENGINE_PHASES }), kind).toEqual(expect.arrayContaining(next));
    }
});

test("any name will do for a step or a flow", async () => {
  const names = [
    "v1.2 #1",
    "constructor",
    "idle",
    "idle",
    "call",
    "7",
    "a\\b › c",
    "agent_hangup",
    "Main",
    " ",
  ];
  const steps = names.map((name, at) => ({
    ...step(`s.${at}*`, "say", { line: fixed("Hi") }, { next: `s.${at + 1}*` }),
    name,
  }));
  const ctx = contextOf([...steps, step(`s.${names.length}*`, "end")], {
    flows: [{ id: "other", name: "user_hangup", steps: [step("in", "start")] }],
  });
  const call = new ScriptedCall(ctx);
  expect(call.path).toHaveLength(names.length + 2);
  expect(play(await exported(ctx), { setup: SETUP, inputs: call.inputs }).trace).toEqual(call.trace);
});

test("a step that the project only stands in for is not reported as exact", async () => {
  const { report } = await exportProject(contextOf([step("it", "stand-in")]), "xstate", { draft: true });
  expect(report.map(({ fidelity }) => fidelity)).toEqual(["exact", "approximated"]);
});

test("nor is a step with a part that only its vendor has", async () => {
  const ctx = await contextAt("formats/pipecat/pizza.fixture.yaml");
  const { report } = await exportProject(ctx, "xstate", { draft: true });
  expect(report.map(({ note }) => note)).toContainEqual(
    expect.stringContaining("only the runtime that it came from"),
  );
});

test.each([null, {}, { id: "call", states: {} }])("%j is refused as a machine", (file) => {
  expect(loadMachine(file).message).toContain("Export the project to XState again");
});
