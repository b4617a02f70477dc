import { describe, expect, test } from "vitest";
import {
  countTry,
  fixed,
  problemsOf,
  rule,
  contextOf,
  ScriptedCall,
  step,
  words,
} from "../../nodes/scripted-call.testing.ts";
import { allSteps, findFlow, mainFlow } from "../../engine/document/lookup.ts";
import { makeSubflow } from "../../engine/edits/make-subflow.ts";
import { addSubflow, deleteSubflow, renameFlow } from "../../engine/edits/subflows.ts";

let count = 0;
const newId = () => `n${count++}`;
const say = (id, next, more) => step(id, "say", { line: fixed(id) }, { next }, more);
const end = (id) => step(id, "end", { line: fixed(id) });

const line = (more = []) =>
  contextOf(
    [
      step(
        "agent",
        "agent",
        { prompt: "Help.", greeting: fixed("Hello") },
        { go: "ask" },
        { conditions: [words("go")] },
      ),
      step(
        "ask",
        "conversation",
        { instruction: "Ask." },
        { yes: "thanks", no: "count", quit: "bye" },
        { conditions: ["yes", "no", "quit"].map((id) => words(id)) },
      ),
      countTry("check"),
      step(
        "check",
        "branch",
        {},
        { many: "sorry", otherwise: "ask" },
        { conditions: [rule("many", "tries >= 2")] },
      ),
      say("thanks", "bye"),
      say("sorry", "bye"),
      end("bye"),
      ...more,
    ],
    { variables: [{ name: "tries", type: "number", initial: 0 }] },
  );

describe("turning steps into a subflow", () => {
  test.each([
    [["ask", "count", "check"]],
    [["count", "check"]],
    [["thanks"]],
    [["start", "agent"]],
    [["ask", "count", "check", "thanks", "sorry", "bye"]],
  ])("%j leaves every call going as it did", (ids) => {
    const before = line();
    const after = { ...before, project: makeSubflow(before, ids, "Part", newId).value.project };
    expect(problemsOf(after)).toEqual(problemsOf(before));
    const original = new Set(allSteps(before.project).map(({ id }) => id));
    for (const choices of [["yes"], ["quit"], ["no", "yes"], ["no", "no"], ["no", "quit"]]) {
      const [was, is] = [before, after].map((ctx) =>
        ["go", ...choices].reduce((call, choice) => call.choose(choice), new ScriptedCall(ctx)),
      );
      expect(is.path.filter((id) => original.has(id))).toEqual(was.path);
      expect(is.spoken).toEqual(was.spoken);
      expect(is.endings).toEqual(["0:agent_hangup"]);
    }
  });

  test("one way out needs no variable", () => {
    const { project } = makeSubflow(line(), ["thanks"], "Thanks", newId).value;
    expect(project.variables).toHaveLength(1);
    expect(project.flows[1].steps.map(({ kind }) => kind)).toEqual(["start", "say", "return"]);
  });

  test("refuses what would change a call, and says why", () => {
    const ctx = line([
      say("help", "bye", { anywhere: { type: "words", text: "Help" } }),
      step("transfer", "transfer", { mode: "agentic" }, { briefing: "briefer" }),
      step("briefer", "agent", { isTransferAgent: true }),
    ]);
    const refusal = (ids) => makeSubflow(ctx, ids, "Part", newId).message;
    expect(refusal(["thanks", "sorry"])).toContain("both “thanks” and “sorry”");
    expect(refusal(["help"])).toContain("“help” can be reached from anywhere");
    expect(refusal(["transfer"])).toContain("“transfer” and its briefing must stay together");
    expect(refusal(["start"])).toContain("Select the steps");
  });
});

test("a subflow is added ready to run, renamed, and deleted without a trace", () => {
  const ctx = line();
  const added = addSubflow(ctx, "sub", "Main", newId);
  const { name, steps } = findFlow(added, "sub");
  expect(name).toBe("Main 2");
  expect(steps).toMatchObject([{ kind: "start", links: { next: steps[1].id } }, { kind: "return" }]);
  expect(findFlow(renameFlow({ ...ctx, project: added }, "sub", "Identity"), "sub").name).toBe("Identity");
  expect(deleteSubflow(added, "sub")).toEqual(ctx.project);
  expect(deleteSubflow(added, mainFlow(added).id)).toBe(added);
});
