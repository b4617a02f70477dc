import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findStep } from "../../engine/document/lookup.ts";
import { explore } from "../../engine/review/explore.ts";
import { playScript } from "../../engine/review/play-script.ts";
import { automaticInput } from "../../engine/run/offline.ts";
import { compile } from "../../engine/machine/program.ts";
import { fixed, rule, contextOf, ScriptedCall, step, words } from "../../nodes/scripted-call.testing.ts";
import { toolName } from "../../nodes/use-tool/tool-name.ts";
import { exportProject } from "../export.ts";
import { randomTree } from "../random-flows.testing.ts";
import { EXAMPLES, contextAt } from "../samples.testing.ts";
import { ORDERS, RECEPTION, runCode } from "./drawn.testing.ts";
import { added, opened, retellFiles } from "./files.testing.ts";

/** Plays one of the explorer's calls, and splits what was decided in it at each of the caller's turns. */
function turnsOf(ctx, script) {
  const { setup, inputs } = playScript(compile(ctx), script);
  const call = new ScriptedCall(ctx, setup, false);
  const turns = [{ tools: [], picks: [], edges: [], values: {}, outcomes: [] }];
  for (const input of inputs) {
    const { request } = call;
    const { choice, values = {}, outcome } = input.answer ?? {};
    if (request.type === "listen")
      turns.push({ input, tools: [], picks: [], edges: [], values: {}, outcomes: [] });
    const turn = turns.at(-1);
    if (request.type === "choice") turn.picks.push(request.choices.find(({ id }) => id === choice)?.words);
    if (input.answer?.tool) turn.tools.push(input.answer);
    if (request.type === "extract")
      Object.assign(turn.values, request.expression ? { model_answer: values.answer } : values);
    if (request.type === "outside")
      turn.outcomes.push([request.service, input.type === "answer" ? outcome : input]);
    const before = call.trace.length;
    call.input(input);
    // Where Retell's model stands in for a step, such as the keypad, it is taken to judge rightly.
    for (const { type, step: from, exit, name, value } of call.trace.slice(before)) {
      if (type === "exit") turn.edges.push(`edge-${from}-${exit?.replace(":", "-")}`);
      if (type === "variable" && request.keypad) turn.values[name] = value;
    }
  }
  for (const { step: from, exit } of new ScriptedCall(ctx, setup, false).entries("exit"))
    turns[0].edges.push(`edge-${from}-${exit}`);
  return { call, setup, turns };
}

/** The model's move in the re-imported flow, where a transfer tool is a tool or a condition for each destination. */
function choiceIn({ request, view }, { tools, picks, edges }) {
  const { choices = [] } = request;
  const offered = request.mayUseTools ? view.tools.map(({ name }) => name) : [];
  for (const [index, { tool, arguments: given }] of tools.entries()) {
    const to = given?.destination;
    const name = [toolName(`transfer to ${to}`), tool].find((one) => offered.includes(one));
    const choice = choices.find(({ words: text }) => text.includes(`transferred to ${to}.`));
    if (!name && !choice) continue;
    tools.splice(0, index + 1);
    if (choice) return { choice: choice.id };
    const only = view.tools.find((one) => one.name === name).parameters.properties?.destination?.enum[0];
    return { tool: name, arguments: to ? { destination: only } : given };
  }
  return { choice: choices.find(({ id, words: text }) => picks.includes(text) || edges.includes(id))?.id };
}

/** The same turns in the re-imported flow, whose steps differ. Its generated code really runs. */
function replay(ctx, setup, turns) {
  const call = new ScriptedCall(ctx, setup, false);
  let turn = turns.shift();
  for (let { request } = call; request; { request } = call) {
    const usual = automaticInput(call.program, call.state);
    const move = request.type === "choice" || request.mayUseTools ? choiceIn(call, turn) : {};
    if (usual && !move.tool && !move.choice) call.input(usual);
    else if (request.type === "listen") {
      turn = turns.shift();
      if (!turn) break;
      if (turn.input.type === "keys") call.say(turn.input.digits);
      else call.give(turn.input);
    } else if (request.type === "choice" || move.tool) call.answer(move);
    else if (request.type === "extract") call.answer({ values: turn.values });
    else if (request.service === "javascript") {
      const { code } = ctx.project.library.find(({ id }) => id === request.payload.item).config;
      call.answer({ outcome: "done", data: runCode(code, request.payload.variables) });
    } else {
      const index = turn.outcomes.findIndex(([service]) => service === request.service);
      const outcome = index < 0 ? request.outcomes[0].id : turn.outcomes.splice(index, 1)[0][1];
      if (typeof outcome === "object") call.give(outcome);
      else call.outcome(outcome);
    }
  }
  return call;
}

const resultOf = (call, { destinations }) => ({
  endings: call.endings,
  dialled: call.entries("leg").map(({ to }) => destinations.find(({ name }) => name === to)?.live),
  lines: call.spoken.filter((line) => !line.startsWith("[")),
});

/** Compares each of the explorer's calls that `isKept` accepts, and gives their number. */
async function compareCalls(ctx, isKept = (_call) => true) {
  const [main, ...others] = await retellFiles(ctx.project);
  let back = await opened(main);
  for (const file of others) back = await added(back.project, file);
  expect(back.missing).toEqual([]);
  let compared = 0;
  for (const script of explore(ctx, { makesTests: true }).tests) {
    const { call, setup, turns } = turnsOf(ctx, script);
    if (!isKept(call)) continue;
    expect(resultOf(replay(back, setup, turns), back.project), script.name).toEqual(
      resultOf(call, ctx.project),
    );
    compared++;
  }
  return compared;
}

async function lossesOf(ctx) {
  const { report } = await exportProject(ctx, "retell", { draft: true });
  return report.filter(({ fidelity }) => fidelity !== "exact" && fidelity !== "rewritten");
}

const agent = (id, links, conditions) =>
  step(id, "agent", { greeting: fixed(`This is ${id}.`), carryOver: "everything" }, links, { conditions });

describe("the explorer's calls go the same way after export and re-import", () => {
  test.each([
    ["updates, rich rules and an agentic transfer", RECEPTION],
    ["collecting, a subflow that hangs up and a from-anywhere step", ORDERS],
    [
      "hand-offs that lead back to an earlier agent",
      contextOf([
        agent("front", { on: "sales", bye: "end" }, [words("on"), words("bye")]),
        agent("sales", { pay: "billing", bye: "end" }, [words("pay"), words("bye")]),
        agent("billing", { back: "front", never: "end" }, [words("back"), rule("never", "1 > 2")]),
        step("end", "end", { line: fixed("Bye.") }),
      ]),
    ],
  ])("%s", async (_, ctx) => {
    expect((await lossesOf(ctx)).filter(({ note }) => !note.includes("hand-offs"))).toEqual([]);
    expect(await compareCalls(ctx)).toBeGreaterThan(1);
  });

  test("random flows", async () => {
    const choices = fc.array(fc.nat(59), { minLength: 20, maxLength: 20 });
    const property = fc.asyncProperty(choices, async (picked) => {
      const ctx = randomTree(picked, true);
      expect(await lossesOf(ctx)).toEqual([]);
      expect(await compareCalls(ctx)).toBeGreaterThan(0);
    });
    await fc.assert(property, { seed: 6, numRuns: 25 });
  }, 120_000);

  test.each(EXAMPLES)(
    "%s",
    async (path) => {
      const ctx = await contextAt(path);
      const lost = new Map((await lossesOf(ctx)).map((line) => [line.step, line]));
      // A call is left out if it meets something that the report says goes another way.
      const differs = ({ type, step: id, exit, outcome, name }) => {
        const { fidelity, note = "" } = lost.get(id) ?? {};
        const kind = findStep(ctx.project, id ?? "")?.kind;
        if (type === "step")
          return (
            (fidelity === "unsupported" && ["use-tool", "send-text"].includes(kind)) ||
            note.includes("or for chat")
          );
        if (type === "tool") return name === "pause_and_listen";
        if (fidelity === undefined) return false;
        if (type === "exit") return ["silence", "incomplete", "no_input"].includes(exit);
        if (type === "ended") return kind === "send-tones";
        return type === "outside" && kind !== "agent" && /fail|error/.test(outcome);
      };
      // Retell detects voicemail by itself, outside the flow.
      const isKept = (call) => !call.trace.some(differs) && !call.endings.includes("0:voicemail_reached");
      expect(await compareCalls(ctx, isKept)).toBeGreaterThan(1);
    },
    60_000,
  );
});
