import { describe, expect, it } from "vitest";
import { fixed, rule, contextOf, ScriptedCall, step, words } from "../../nodes/scripted-call.testing.ts";
import { createProject } from "../../engine/document/project.ts";
import { saveProject } from "../../engine/document/save.ts";
import { compile } from "../../engine/machine/program.ts";
import { replay } from "../../engine/run/recording.ts";
import { createTest } from "../../engine/review/create-test.ts";
import { junitReport } from "../../engine/review/junit.ts";
import { renameVariableInTests } from "../../engine/edits/rename-in-tests.ts";
import { runTest } from "../../engine/review/run-test.ts";

function retries({ limit = 3, ask = {}, askMore = {}, notice = true, extra = [], name = "tries" } = {}) {
  const counted = extra[0]?.id ?? "enough";
  return contextOf(
    [
      step(
        "ask",
        "agent",
        { greeting: fixed("Hello"), ...ask },
        { wrong: notice ? "notice" : "count", right: "bye" },
        { conditions: [words("wrong"), words("right")], ...askMore },
      ),
      ...(notice ? [step("notice", "say", { line: fixed("That is wrong") }, { next: "count" })] : []),
      step(
        "count",
        "update-state",
        { updates: [{ variable: name, value: `${name} + 1` }] },
        { done: counted },
      ),
      ...extra,
      step(
        "enough",
        "branch",
        {},
        { many: "locked", otherwise: "ask" },
        { conditions: [rule("many", `${name} >= ${limit}`)] },
      ),
      step("locked", "end", { line: fixed("Locked out") }),
      step("bye", "end"),
    ],
    { variables: [{ name, type: "number", initial: 0 }] },
  );
}

const saved = (call) =>
  createTest(call.program, { setup: call.state.context.setup, inputs: call.inputs }, { id: "t" });
const lockedOut = () => saved(new ScriptedCall(retries()).choose("wrong").choose("wrong").choose("wrong"));
const run = (ctx, test = lockedOut()) => runTest(compile(ctx), test);

describe("a test call", () => {
  it("expects what the call did, and passes as a test after a save", () => {
    const { project } = retries();
    const [test] = createProject(JSON.parse(saveProject({ ...project, tests: [lockedOut()] }))).tests;
    expect(test.expect).toMatchObject({ ending: "agent_hangup", variables: [{ name: "tries", value: 3 }] });
    expect(run(retries(), test)).toMatchObject({ passed: true, recording: { setup: { mode: "test" } } });
  });

  it.each([
    ["a reworded greeting", { ask: { greeting: fixed("Good morning to you") } }],
    ["a removed line", { notice: false }],
    ["an added line", { extra: [step("more", "say", { line: fixed("One moment") }, { next: "enough" })] }],
    [
      "an added extraction",
      { extra: [step("x", "extract", { variables: [{ variable: "mood" }] }, { otherwise: "enough" })] },
    ],
    [
      "an added question",
      {
        askMore: {
          conditions: [rule("upset", 'llm: "Upset?"'), words("wrong"), words("right")],
          links: { upset: "bye", wrong: "notice", right: "bye" },
        },
      },
    ],
  ])("survives %s", (_, edit) => {
    expect(run(retries(edit)).failures).toEqual([]);
  });

  it("survives the removal of a question", () => {
    const asking = retries({
      askMore: {
        conditions: [rule("upset", 'llm: "Upset?"'), words("right")],
        links: { upset: "locked", right: "bye" },
      },
    });
    const call = new ScriptedCall(asking)
      .say()
      .answer({ values: { answer: false } })
      .answer({ choice: "right" });
    expect(run(retries(), saved(call)).failures).toEqual([]);
  });

  it("fails at the first step that differs, with the inputs that lead there", () => {
    const ctx = retries({ limit: 2 });
    const { failures, recording } = run(ctx);
    expect(failures[1]).toMatchObject({ step: "count", message: "tries should be 3, but it is 2." });
    const path = failures[0];
    expect(path.message).toBe("After “enough” the call went to “locked”, but it should go to “ask”.");
    const there = replay(compile(ctx), { ...recording, inputs: recording.inputs.slice(0, path.inputs) });
    expect(there.context.leg.step).toBe("locked");
  });

  it("fails when the call wants a reply that it never had", () => {
    expect(run(retries({ limit: 4 })).passed).toBe(false);
  });

  it("keeps silence, hang-ups, talking over a line, and calls that are still going", () => {
    const calls = [
      new ScriptedCall(retries()).wait().wait(),
      new ScriptedCall(retries()).choose("wrong").hangUp(),
      new ScriptedCall(retries(), {}, false).say("Hi"),
      new ScriptedCall(retries()).say(),
    ];
    const tests = calls.map(saved);
    expect(tests.map((test) => test.expect.ending)).toEqual(["inactivity", "user_hangup", "open", "open"]);
    expect(tests.flatMap((test) => run(retries(), test).failures)).toEqual([]);
  });

  it("checks words, tools and steps to avoid", () => {
    const test = lockedOut();
    const more = { spoken: ["LOCKED  out", "Welcome"], tools: ["end_call"], avoids: ["notice"] };
    expect(
      run(retries(), { ...test, expect: { ...test.expect, ...more } }).failures.map(({ message }) => message),
    ).toEqual([
      "The call went to “notice”, which it should avoid.",
      "The agent never said “Welcome”.",
      "The tool end_call was never called.",
    ]);
  });

  it("follows a renamed variable, in a tool's arguments too", () => {
    const noting = (name) =>
      retries({
        name,
        askMore: {
          tools: [{ id: "x", kind: "extract", config: { variables: [{ variable: name, type: "number" }] } }],
        },
      });
    const test = saved(
      new ScriptedCall(noting("tries"))
        .useTool("extract_variables", { tries: 5 })
        .answer({ choice: "wrong" }),
    );
    const project = { ...noting("tries").project, tests: [test] };
    expect(
      run(noting("attempts"), renameVariableInTests(project, "tries", "attempts").tests[0]).failures,
    ).toEqual([]);
    expect(renameVariableInTests(project, "other", "attempts")).toBe(project);
  });

  it("still passes when the call booked a time from sample data that a test does not see", () => {
    const tools = [{ id: "book", kind: "callbacks", config: { calendar: "calendar" } }];
    const ctx = contextOf([step("agent", "agent", {}, {}, { tools })], {
      library: [{ id: "calendar", kind: "calendar", name: "Desk" }],
    });
    const call = new ScriptedCall(ctx, { callerNumber: "+14155550132" }).say();
    const [example] = call.view.tools.find(({ name }) => name === "book_callback").examples;
    call.answer({ tool: "book_callback", arguments: example });
    const { failures, trace } = run(ctx, saved(call));
    expect(failures).toEqual([]);
    expect(trace.findLast(({ type }) => type === "result")).toMatchObject({
      outcome: "booked",
      message: call.result,
    });
  });

  it("stays text in a JUnit report", () => {
    const xml = junitReport('A & "B"', [run(retries({ limit: 2 }), { ...lockedOut(), name: "<x>\u0001" })]);
    expect(xml).toContain('<testcase classname="A &amp; &quot;B&quot;" name="&lt;x&gt;\uFFFD">');
    expect(xml).toContain('tests="1" failures="1"');
  });
});
