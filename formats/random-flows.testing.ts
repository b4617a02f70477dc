import type { ProjectContext } from "../engine/kinds/kind.ts";
import { fixed, rule, contextOf, step, words, type StepDraft } from "../nodes/scripted-call.testing.ts";

/** A tree of questions, and of rules on a counter, whose every End has its own words. */
export function randomTree(choices: readonly number[], hasRules: boolean): ProjectContext {
  const steps: StepDraft[] = [];
  let used = 0;
  const pick = (count: number): number => (choices[used++ % choices.length] ?? 0) % count;
  const grow = (depth: number): string => {
    const id = `s${steps.length}`;
    const at = steps.push(step(id, "end", { line: fixed(`Bye ${id}`) })) - 1;
    const kind = depth === 0 ? -1 : pick(hasRules ? 5 : 3);
    const next = (): string => grow(depth - 1);
    if (kind === 0) steps[at] = step(id, "say", { line: fixed(id) }, { next: next() });
    if (kind === 1)
      steps[at] = step(
        id,
        "conversation",
        { instruction: id },
        { a: next(), b: next() },
        { conditions: [words("a"), words("b")] },
      );
    if (kind === 2) steps[at] = step(id, "subflow", { flow: "notice" }, { otherwise: next() });
    if (kind === 3)
      steps[at] = step(
        id,
        "update-state",
        { updates: [{ variable: "n", value: `n * 2 + -${pick(3)}` }] },
        { done: next() },
      );
    const test = [`n > ${pick(3)}`, `not n = ${pick(3)}`, "bool(n) and not n < 0"][pick(3)]!;
    if (kind === 4)
      steps[at] = step(id, "branch", {}, { a: next(), otherwise: next() }, { conditions: [rule("a", test)] });
    return id;
  };
  const agent = step(
    "agent",
    "agent",
    { greeting: fixed("Hi") },
    { on: "one" },
    { conditions: [words("on")] },
  );
  const one = hasRules
    ? step("one", "update-state", { updates: [{ variable: "n", value: "1" }] }, { done: grow(4) })
    : step("one", "say", { line: fixed("So") }, { next: grow(4) });
  const quit = step("quit", "end", { line: fixed("Quitting") }, {}, { anywhere: words("quit") });
  const notice = [step("in", "start", {}, { next: "out" }), step("out", "return", { line: fixed("Notice") })];
  return contextOf([agent, one, quit, ...steps], {
    variables: [{ name: "n", type: "number" }],
    flows: [{ id: "notice", steps: notice }],
  });
}
