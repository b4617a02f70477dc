import { isJsonObject } from "../../utils/json.ts";
import type { NamedValue, Project, TestAnswer, TestCall } from "../document/project.ts";

/** Renames a variable in every test call. Tests that do not use it keep their identity. */
export function renameVariableInTests(project: Project, from: string, to: string): Project {
  const renamed = <T>(name: T): T | string => (name === from ? to : name);
  const inList = (list: NamedValue[]): NamedValue[] =>
    list.map((item) => ({ ...item, name: renamed(item.name) }));

  const inAnswer = (answer: TestAnswer): TestAnswer => {
    const { values, sets, arguments: given } = answer;
    // The answer to an `llm:` question is not a variable, whatever its name.
    if (values && !(answer.asks === "extract" && answer.about !== undefined))
      return { ...answer, values: inList(values) };
    if (!sets?.includes(from) || !isJsonObject(given)) return answer;
    const entries = Object.entries(given).map(([key, value]) =>
      Object.hasOwn(given, from) ? ([renamed(key), value] as const) : ([key, renamed(value)] as const),
    );
    return { ...answer, sets: sets.map(renamed), arguments: Object.fromEntries(entries) };
  };

  const inTest = (test: TestCall): TestCall => {
    const { setup, answers, expect } = test;
    const next = {
      ...test,
      setup: setup.variables ? { ...setup, variables: inList(setup.variables) } : setup,
      answers: answers.map(inAnswer),
      expect: { ...expect, variables: inList(expect.variables) },
    };
    return JSON.stringify(next) === JSON.stringify(test) ? test : next;
  };

  const tests = project.tests.map(inTest);
  return tests.every((test, index) => test === project.tests[index]) ? project : { ...project, tests };
}
