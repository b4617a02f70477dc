import { variablesIn } from "../../../expression-lang/index.ts";
import { type JsonObject, defined, unlessEmpty } from "../../../utils/json.ts";
import { linkedStep } from "../../../engine/document/lookup.ts";
import type { Condition, Step } from "../../../engine/document/project.ts";
import type { ConfigOf } from "../../../engine/kinds/field.ts";
import { extractionFieldsFrom, type extractionFieldForm } from "../../../nodes/extract/fields.ts";
import { isImported, retellInfo } from "../source-info.ts";
import { JS_TYPES, rulesCode, type Generated } from "./code.ts";
import { equationCondition, isTrue } from "./equations.ts";
import { withOriginalEquations } from "./renames.ts";
import { inWords, isOriginal, type FlowWriter } from "./flow-writer.ts";
import type { RetellWriter } from "./writer.ts";

const MOST_CODE = 20_000;

type Test = Pick<Condition, "type" | "text">;

export function extracted(
  { variables }: RetellWriter,
  rows: readonly ConfigOf<typeof extractionFieldForm>[],
): JsonObject[] {
  return extractionFieldsFrom(rows).map(({ name, type, description, choices }) =>
    defined({
      type: choices ? "enum" : JS_TYPES[type],
      name: variables.nameOf(name),
      description: variables.text(description),
      choices,
    }),
  );
}

export function reportCode(writer: RetellWriter, step: Step, { fields, doubts }: Generated): void {
  for (const doubt of doubts) writer.report.approximated(step, doubt);
  if (fields.code.length > MOST_CODE)
    writer.report.unsupported(
      step,
      `Its formulas need more than Retell's ${MOST_CODE} characters of code. Split the step.`,
    );
}

/** The node, with an extraction before it if there is anything to ask. */
export function askingFirst(
  flow: FlowWriter,
  step: Step,
  variables: readonly JsonObject[],
  role: string,
  node: JsonObject,
): JsonObject {
  return variables.length === 0 ? node : flow.extraction(step, variables, flow.add(step, role, node));
}

function plainCondition(writer: RetellWriter, { type, text }: Test): JsonObject | undefined {
  return type === "words" ? inWords(writer.text(text)) : equationCondition(text, writer.variables);
}

function conditionEdge(
  flow: FlowWriter,
  step: Step,
  condition: Condition,
  test: JsonObject,
  to: string | undefined,
  isCopy: boolean,
): JsonObject {
  const ownId = isOriginal(step) && !isCopy;
  const edge = ownId
    ? { id: condition.id, transition_condition: test, destination_node_id: to }
    : flow.edge(step, condition.id, test, to);
  const info = retellInfo(condition);
  return withOriginalEquations(flow.writer, info, edge, !ownId) ?? flow.writer.restore(info, edge, !ownId);
}

/** Our engine never takes an unlinked condition, but Retell might pick it, so only imported steps keep theirs. */
function liveConditions({ project }: RetellWriter, step: Step): Condition[] {
  return (step.conditions ?? []).filter(({ id }) => isImported(step) || linkedStep(project, step, id));
}

/** Whether any rule is more than Retell's equations can state. */
export function hasRichRules(writer: RetellWriter, step: Step): boolean {
  return liveConditions(writer, step).some((condition) => !plainCondition(writer, condition));
}

/** The edges of a step whose conditions Retell can judge as they are. */
export function plainEdges(flow: FlowWriter, step: Step, isCopy = false): JsonObject[] {
  return liveConditions(flow.writer, step).map((condition) => {
    const test = plainCondition(flow.writer, condition) ?? {};
    return conditionEdge(flow, step, condition, test, flow.target(step, condition.id), isCopy);
  });
}

/** The first of the nodes that pick a step's exit: an extraction and code where they are needed, then a branch. */
export function decision(
  flow: FlowWriter,
  step: Step,
  otherwise: string | undefined,
  collect: readonly JsonObject[] = [],
  further: readonly JsonObject[] = [],
): JsonObject {
  const { writer } = flow;
  const rules: { variable: string; source: string }[] = [];
  const edges = liveConditions(writer, step).map((condition) => {
    let test = plainCondition(writer, condition);
    if (!test) {
      const variable = writer.flag(`rule_${rules.length + 1}`);
      rules.push({ variable, source: condition.text });
      test = isTrue(variable);
    }
    return conditionEdge(flow, step, condition, test, flow.target(step, condition.id), false);
  });
  const routes = { edges: [...edges, ...further], else_edge: flow.elseEdge(step, otherwise) };
  if (rules.length === 0)
    return collect.length > 0
      ? { type: "extract_dynamic_variables", variables: collect, ...routes }
      : { type: "branch", ...routes };

  writer.report.rewritten(
    step,
    "Retell's equations cannot state its rules, so a code node works them out for a branch.",
  );
  const generated = rulesCode(rules, writer.variables);
  reportCode(writer, step, generated);
  const else_edge = flow.elseEdge(step, flow.add(step, "branch", { type: "branch", ...routes }));
  const code = { type: "code", ...generated.fields, wait_for_result: true, else_edge };
  return askingFirst(flow, step, [...collect, ...generated.questions], "rules", code);
}

/** The edges of a node that does something and then routes. `first` come before the step's own. */
export function routing(flow: FlowWriter, step: Step, first: readonly JsonObject[] = []): JsonObject {
  const otherwise = flow.target(step, "otherwise");
  if (!hasRichRules(flow.writer, step))
    return { edges: [...first, ...plainEdges(flow, step)], else_edge: flow.elseEdge(step, otherwise) };
  const next = flow.add(step, "decide", decision(flow, step, otherwise));
  return { edges: first, else_edge: flow.elseEdge(step, next) };
}

function judgedByModel(writer: RetellWriter, step: Step, { text }: Test): string {
  writer.report.approximated(step, "Retell cannot work out this from-anywhere rule, so its model judges it.");
  const names = [...new Set(variablesIn(text).map(({ name }) => name))];
  const values = names.map((name) => ` ${name} is "${writer.variables.placeholder(name)}".`).join("");
  return `This is true: ${text}.${values}`;
}

export function globalSetting(flow: FlowWriter, step: Step): JsonObject | undefined {
  const { writer } = flow;
  const { anywhere } = step;
  if (!anywhere) return undefined;
  const back = (anywhere.goBack ?? []).map((condition) => {
    const test = plainCondition(writer, condition) ?? inWords(judgedByModel(writer, step, condition));
    return conditionEdge(flow, step, condition, test, undefined, false);
  });
  if (anywhere.goBackWhenDone) {
    const note =
      "Retell goes back only from the from-anywhere step itself, once its model judges the matter done.";
    writer.report.approximated(step, note);
    back.push(flow.edge(step, "done", "This step's job is done", undefined));
  }
  return defined({
    condition: anywhere.type === "words" ? writer.text(anywhere.text) : judgedByModel(writer, step, anywhere),
    cool_down: anywhere.coolDown || undefined,
    go_back_conditions: unlessEmpty(back),
  });
}
