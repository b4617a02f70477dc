import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { stringify } from "yaml";
import { SCOPE } from "../../expression-lang/formulas.testing.ts";
import * as language from "../../expression-lang/index.ts";
import { checkProject } from "../../engine/checks/check-project.ts";
import { flowToSvg } from "../../engine/diagram/svg.ts";
import { readJson } from "../../engine/document/read-json.ts";
import { saveProject } from "../../engine/document/save.ts";
import { runTests } from "../../engine/review/run-test.ts";
import { compile } from "../../engine/machine/program.ts";
import { randomInput, type Pick } from "../run/random-call.testing.ts";
import { loadRecording, replay } from "../../engine/run/recording.ts";
import { advance, isOver, startCall } from "../../engine/run/run.ts";
import { EXPORT_TARGETS, exportProject } from "../../formats/export.ts";
import { EXAMPLES } from "../../formats/samples.testing.ts";
import { openFile, OWN_FAULT } from "../../formats/open.ts";
import { catalog } from "../../nodes/index.ts";
import { SETUP } from "../../nodes/scripted-call.testing.ts";
import { everyKind, releasedText, VENDOR_FILES } from "../samples.ts";
import { mutateFile, mutateText, mutateValue } from "./mutate.ts";

/** A fuzz target that parses user input. `use` throws if an input gives neither a result nor a clear error. */
export interface Subject {
  make(pick: Pick): string;
  use(input: string, pick: Pick): Promise<"read" | "refused"> | "read" | "refused";
}

const EXCEPTION =
  /Cannot read prop|is not a function|is not iterable|call stack|Invalid (string|array) length/;

function refusal(message: string): "refused" {
  assert(/\w+ \w+/.test(message) && !message.includes(OWN_FAULT) && !EXCEPTION.test(message), message);
  return "refused";
}

const VALUES = { tries: 2, name: "Ana", pin: "007", verified: true, result: null };
const FORMULAS = [
  'if tries >= 3 then "give up" else "try " + text(tries + 1)',
  'llm: "Upset?" OR (number(pin) * -1.5 / 2 > round(19.99, 1))',
  "not verified and contains(lower(name), ‘an’) or result != null",
  "is_number(pin) and length(pin) = 3 and bool(tries)",
];
const TEMPLATES = ['{"id":{{ pin }},"to":"{{name}}"}', "Bearer {{vars.key}} {{tries} {{a b}} {{{result}}}"];

const expression: Subject = {
  make: (pick) => mutateText(pick(FORMULAS), pick),
  use(source) {
    language.check(source, SCOPE);
    language.explain(source, VALUES);
    const evaluation = language.compile(source)(VALUES, true);
    if (evaluation.status === "error") refusal(evaluation.message);
    const { tree, problems } = language.parse(source);
    if (problems[0]) return refusal(problems[0].message);
    const again = language.compile(language.print(tree))(VALUES, true);
    if (evaluation.status === "value") assert.deepEqual(again, evaluation);
    return "read";
  },
};

const template: Subject = {
  make: (pick) => mutateText(pick(TEMPLATES), pick),
  use(text) {
    const parts = language.parseTemplate(text);
    assert.equal(
      parts.map((part) => (part.type === "text" ? part.text : text.slice(part.from, part.to))).join(""),
      text,
    );
    language.renderTemplate(text, VALUES);
    const [problem] = language.checkTemplate(text, SCOPE);
    return problem ? refusal(problem.message) : "read";
  },
};

/** A file that opens must also survive save and reopen, checking, drawing, a call and every export. */
async function useFile(text: string, pick: Pick): Promise<"read" | "refused"> {
  const opened = await openFile(text, "flow.json");
  if (!opened.ok) return refusal(opened.message);
  const { project } = opened.value;
  const ctx = { project, catalog };
  const saved = saveProject(project);
  const reopened = await openFile(saved, "flow.json");
  assert(reopened.ok && saveProject(reopened.value.project) === saved, "It does not reopen as it was saved.");
  for (const { message } of checkProject(ctx)) refusal(message);
  for (const flow of project.flows) flowToSvg(ctx, flow);
  const program = compile(ctx);
  runTests(program);
  let state = startCall(program, { ...SETUP, channel: pick(["phone", "phone", "chat"] as const) });
  for (let left = 30; left > 0 && !isOver(state); left--)
    state = advance(program, state, randomInput(program, state, pick));
  for (const { id } of EXPORT_TARGETS) {
    const numbers = pick(["live", "test"] as const);
    assert((await exportProject(ctx, id, { draft: true, numbers })).files[0]?.text, `Nothing for ${id}.`);
  }
  return "read";
}

const whole = everyKind();
const projects = [whole, ...EXAMPLES.map((path) => JSON.parse(readFileSync(path, "utf8")) as typeof whole)];
const program = compile({ project: whole, catalog });
const recorded: unknown = JSON.parse(releasedText("v1/recording.json"));
const yamlFlow = VENDOR_FILES.find(([name]) => name.endsWith(".yaml"))?.[1];

export const SUBJECTS: Record<string, Subject> = {
  expression,
  template,
  project: {
    // Keep one test call, or most mutations would land in them.
    make(pick) {
      const project = pick([whole, pick(projects)]);
      return mutateFile({ ...project, tests: [pick(project.tests)] }, pick);
    },
    use: useFile,
  },
  recording: {
    make: (pick) => mutateFile(recorded, pick),
    use(text) {
      const json = readJson(text);
      const loaded = json.ok ? loadRecording(json.value) : json;
      if (!loaded.ok) return refusal(loaded.message);
      replay(program, loaded.value);
      return "read";
    },
  },
  import: { make: (pick) => mutateFile(pick(VENDOR_FILES)[1], pick), use: useFile },
  yaml: { make: (pick) => mutateText(stringify(mutateValue(yamlFlow, pick)), pick), use: useFile },
};
