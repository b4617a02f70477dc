import { expect, test } from "vitest";
import { catalog } from "../../nodes/index.ts";
import { fixed, problemsOf, rule, contextOf, step, words } from "../../nodes/scripted-call.testing.ts";
import { checkProject } from "../../engine/checks/check-project.ts";
import { tidyPhoneNumber } from "../../engine/checks/phone.ts";

const end = step("end", "end");
const say = (id, next, text = id) => step(id, "say", { line: fixed(text) }, next ? { next } : {});
const desk = (links, conditions, more = {}) => step("desk", "agent", {}, links, { conditions, ...more });
const talk = (id, next) =>
  step(id, "conversation", { instruction: id }, { w: next }, { conditions: [words("w")] });
const phone = (more = {}) => ({ id: "d", name: "Billing", live: "+14155550132", ...more });
const subflow = (...steps) => ({
  flows: [{ id: "f", name: "F", steps: [step("in", "start", {}, { next: steps[0].id }), ...steps] }],
});

test.each([
  ["a sound flow", [say("a", "end"), end], {}, []],
  ["an unreachable step", [end, say("a", "end")], {}, ["unreachable@a"]],
  ["an unlinked exit", [desk({ a: "end" }, [words("a"), words("b")]), end], {}, ["unlinked-exit@desk"]],
  [
    "a dangling link",
    [desk({ a: "end", b: "gone" }, [words("a"), words("b")]), end],
    {},
    ["dangling-link@desk"],
  ],
  [
    "a link from an exit that is gone",
    [desk({ a: "end", b: "end" }, [words("a")]), end],
    {},
    ["stale-link@desk"],
  ],
  ["a dead end", [desk({ a: "end", b: "x" }, [words("a"), words("b")]), say("x"), end], {}, ["dead-end@x"]],
  ["no way to end", [desk({ a: "desk" }, [words("a")])], {}, ["no-way-to-end@start"]],
  [
    "a loop with no way out",
    [desk({ a: "end", b: "x" }, [words("a"), words("b")]), talk("x", "y"), talk("y", "x"), end],
    {},
    ["no-way-to-end@x"],
  ],
  ["an empty condition", [desk({ a: "end" }, [words("a", " ")]), end], {}, ["empty-condition@desk"]],
  [
    "a rule that is not true or false",
    [desk({ a: "end" }, [rule("a", "1 + 1")]), end],
    {},
    ["wrong-type@desk"],
  ],
  ["an unknown variable in a line", [say("a", "end", "{{nme}}"), end], {}, ["unknown-variable@a"]],
  [
    "a variable that nothing sets",
    [say("a", "end", "{{name}}"), end],
    { variables: [{ name: "name" }] },
    ["never-set@a"],
  ],
  ["a secret in a spoken line", [say("a", "end", "{{vars.key}}"), end], {}, ["secret-misplaced@a"]],
  ["a conversation before any agent", [talk("a", "end"), end], {}, ["no-agent-yet@a"]],
  [
    "llm: before any agent",
    [step("a", "update-state", { updates: [{ variable: "v", value: 'llm: "Why?"' }] }, { done: "end" }), end],
    {},
    ["no-agent-yet@a"],
  ],
  ["Return in the main flow", [step("a", "return")], {}, ["return-outside-subflow@a"]],
  [
    "a second Start",
    [end, step("s2", "start", {}, { next: "end" })],
    {},
    ["second-start@s2", "unreachable@s2"],
  ],
  ["a missing destination", [step("a", "transfer", { destination: "gone" })], {}, ["missing-reference@a"]],
  [
    "a value past its limit",
    [step("a", "transfer", { destination: "d", ringSeconds: 1 })],
    { destinations: [phone()] },
    ["out-of-range@a"],
  ],
  ["a value of the wrong shape", [step("a", "end", { line: 5 })], {}, ["bad-value@a"]],
  ["an unknown kind", [step("a", "hologram", {}, { out: "end" }), end], {}, ["unknown-kind@a"]],
  ["a long destination name", [end], { destinations: [phone({ name: "n".repeat(65) })] }, ["too-long"]],
  [
    "a long note on when to use it",
    [end],
    { destinations: [phone({ whenToUse: "n".repeat(281) })] },
    ["too-long"],
  ],
  ["a number that is not bare E.164", [end], { destinations: [phone({ live: "555-0132" })] }, ["bad-format"]],
  ["a zone that does not exist", [end], { settings: { timezone: "Mars/Olympus" } }, ["bad-format"]],
  ["a subflow that nothing runs", [end], subflow(say("x", "out"), step("out", "return")), ["unreachable@in"]],
  [
    "a loop that never waits",
    [
      step("a", "branch", {}, { r: "end", otherwise: "b" }, { conditions: [rule("r", "false")] }),
      say("b", "a"),
      end,
    ],
    {},
    ["loop-never-waits@a"],
  ],
  [
    "a loop through a subflow that never waits",
    [
      step("a", "subflow", { flow: "f" }, { r: "end", otherwise: "a" }, { conditions: [rule("r", "false")] }),
      end,
    ],
    subflow(step("out", "return")),
    ["loop-never-waits@a"],
  ],
  [
    "a subflow that runs itself",
    [step("a", "subflow", { flow: "f" }, { otherwise: "end" }), end],
    subflow(step("again", "subflow", { flow: "f" }, { otherwise: "out" }), step("out", "return")),
    ["subflow-runs-itself@again"],
  ],
])("%s", (_, steps, more, expected) => {
  const ctx = contextOf(steps, more);
  expect(problemsOf(ctx)).toEqual(expected);
  for (const problem of checkProject(ctx)) {
    if (problem.step) expect(problem.message.startsWith(`${problem.step}: `)).toBe(true);
    if (problem.fix)
      expect(problemsOf({ catalog, project: problem.fix.apply(ctx.project) })).not.toContain(
        `${problem.code}@${problem.step}`,
      );
  }
});

test("an agent has at most 20 destinations", () => {
  const destinations = Array.from({ length: 21 }, (_, index) =>
    phone({ id: `d${index}`, name: `D${index}` }),
  );
  const ids = destinations.map(({ id }) => id);
  const tools = [ids.slice(0, 10), ids.slice(10)].map((some, id) => ({
    id: `t${id}`,
    kind: "transfer-tool",
    config: { destinations: some },
  }));
  expect(problemsOf(contextOf([desk({}, [], { tools })], { destinations }))).toContain("too-many@desk");
});

test("a missing Start is one problem, and does not make every step unreachable", () => {
  const ctx = contextOf([desk({ a: "end", b: "gone" }, [words("a"), words("b")]), end, say("lost", "end")]);
  ctx.project.flows[0].steps.shift();
  expect(problemsOf(ctx)).toEqual(["no-start@desk", "dangling-link@desk", "unreachable@lost"]);
  expect(problemsOf({ catalog, project: checkProject(ctx)[0].fix.apply(ctx.project) })).toEqual([
    "dangling-link@desk",
    "unreachable@lost",
  ]);
});

test("a step is checked again when a variable that it reads changes", () => {
  const ctx = contextOf([say("a", "end", "{{name}}"), end], { variables: [{ name: "name", input: true }] });
  expect(problemsOf(ctx)).toEqual([]);
  expect(problemsOf({ catalog, project: { ...ctx.project, variables: [] } })).toEqual(["unknown-variable@a"]);
});

test.each([
  ["(415) 555-0132", "US", "+14155550132"],
  ["\u202a+1 415\u2011555\u20110132\u202c", "GB", "+14155550132"],
  ["020 7946 0018", "GB", "+442079460018"],
  ["tel:+44-20-7946-0018", "US", "+442079460018"],
  ["٤١٥٥٥٥٠١٣٢", "US", "+14155550132"],
  ["call me", "US", undefined],
  ["12", "US", undefined],
])("%s typed in %s is %s", (typed, country, number) =>
  expect(tidyPhoneNumber(typed, country)?.number).toBe(number),
);

test("an empty list asks to be filled in, since its form already shows a first row", () => {
  const [problem] = checkProject(contextOf([step("a", "update-state", {}, { done: "end" }), end]));
  expect(problem.message).toBe('a: The field "Updates" is empty. Fill in at least one update.');
});
