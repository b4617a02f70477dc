import fc from "fast-check";
import { catalog } from "../../nodes/index.ts";
import type { Json, JsonObject } from "../../utils/json.ts";
import { createProject, type Step } from "../../engine/document/project.ts";
import { exitsOf } from "../../engine/kinds/exits.ts";
import type { Field, Form } from "../../engine/kinds/field.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { sampleArguments } from "../../engine/kinds/tool-arguments.ts";
import { modelView } from "../../engine/run/model-view.ts";
import { answering, automaticInput, timed } from "../../engine/run/offline.ts";
import type { Program } from "../../engine/machine/program.ts";
import type { Answer, CallAction, Input } from "../../engine/call/request.ts";
import type { CallState } from "../../engine/call/state.ts";

// Random flows of every kind in the catalog, sound or not, and random things that happen to their calls.

export type Pick = <T>(options: readonly T[]) => T;

/** Choices that fast-check can seed and replay. */
export const picks: fc.Arbitrary<Pick> = fc.gen().map(
  (generate) =>
    <T>(options: readonly T[]): T =>
      options[generate(fc.nat, options.length - 1)] as T,
);

export const LISTED_NUMBERS = ["+14155550101", "+14155550102", "+14155550103"];
/** In Jamaica, which shares its country code with the one allowed country. */
const FORBIDDEN = "+18765550199";
const VARIABLES = ["count", "label", "flag"];
const RULES = ["count > 1", "flag", 'label = "a"', 'llm: "Upset?"', "1 / count > 0", "count +", "true"];

function valueFor(field: Field, pick: Pick, ids: readonly string[]): Json {
  const some = (make: () => Json): Json[] => Array.from({ length: pick([0, 1, 1, 2]) }, make);
  const reference = (to: string): string =>
    pick(
      to === "destination"
        ? ["phone", "phone", "agent", "variable", "model"]
        : to === "subflow"
          ? ["sub"]
          : to === "agent"
            ? ids
            : [...catalog.libraryKinds.keys(), "gone"],
    );
  switch (field.type) {
    case "line":
      return { mode: pick(["fixed", "prompt"]), text: pick(["", "Hello {{label}}"]) };
    case "template":
      return pick(["", "1", "About {{label}}"]);
    case "expression":
      return pick(["count + 1", '"a"', `"${FORBIDDEN}"`, ...RULES]);
    case "variable":
      return pick(VARIABLES);
    case "toggle":
      return pick([field.initial, field.initial, !field.initial]);
    case "select":
      return pick(field.options).value;
    case "number":
      return pick([field.initial, field.initial, field.initial, 0, 3]);
    case "reference":
      return reference(field.to);
    case "references":
      return some(() => reference(field.to));
    case "list":
      return pick([true, false]) && field.initial.length > 0
        ? (field.initial as Json)
        : some(() => configFor(field.form, pick, ids));
    case "group":
      return configFor(field.form, pick, ids);
    default:
      return field.initial;
  }
}

function configFor(form: Form, pick: Pick, ids: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(form).map(([key, field]) => [key, valueFor(field, pick, ids)]));
}

export function randomContext(pick: Pick): ProjectContext {
  const kinds = [...catalog.kinds.values()];
  const stepKinds = [
    ...kinds.filter(({ step }) => step).map(({ kind }) => kind),
    "agent",
    "agent",
    "conversation",
    "transfer",
    "transfer",
    "subflow",
  ];
  const condition = (id: string): { id: string; type: "words" | "rule"; text: string } =>
    pick([true, false]) ? { id, type: "words", text: id } : { id, type: "rule", text: pick(RULES) };
  const flowOf = (prefix: string, names: readonly string[]): Step[] => {
    const ids = names.map((_, index) => `${prefix}${index}`);
    return names.map((kind, index) => {
      const tools = Array.from({ length: pick([0, 1, 3]) }, () => pick(kinds.filter(({ tool }) => tool)));
      return {
        id: ids[index] as string,
        kind,
        name: `${kind} ${index}`,
        config: configFor(catalog.kinds.get(kind)?.form ?? {}, pick, ids),
        conditions: ["c0", "c1"].slice(pick([0, 1, 2])).map(condition),
        tools: tools.map(({ kind: tool, form }, at) => ({
          id: `t${at}`,
          kind: tool,
          config: configFor(form, pick, ids),
        })),
        anywhere:
          pick([1, 2, 3, 4, 5]) === 5
            ? {
                ...condition("any"),
                coolDown: 1,
                goBack: [condition("back")],
                goBackWhenDone: pick([true, false]),
              }
            : undefined,
        links: {},
      };
    });
  };
  const more = (count: number): string[] => Array.from({ length: count }, () => pick(stepKinds));
  const main = flowOf("m", ["start", "agent", "transfer", "agent", "bridge", "cancel", ...more(5)]);
  const patch = (index: number, config: JsonObject): void => {
    const step = main[index] as Step;
    step.config = { ...step.config, ...config };
  };
  patch(1, { isTransferAgent: false });
  patch(2, { mode: pick(["agentic", "agentic", "warm"]) });
  patch(3, { isTransferAgent: true });
  const draft = createProject({
    settings: { allowedNumbers: LISTED_NUMBERS.slice(2), longestCallSeconds: 600 },
    variables: [
      { name: "count", type: "number", initial: 0 },
      { name: "label", initial: pick([FORBIDDEN, ...LISTED_NUMBERS.slice(2)]) },
      { name: "flag", type: "boolean" },
    ],
    destinations: [
      { id: "phone", name: "Phone", live: LISTED_NUMBERS[0], test: LISTED_NUMBERS[1] },
      { id: "agent", name: "Agent", type: "agent", live: pick(main).id },
      { id: "variable", name: "Variable", type: "variable", live: "{{label}}" },
      { id: "model", name: "Model", type: "model", live: "Any number" },
    ],
    library: [...catalog.libraryKinds.values()].map(({ kind, form }) => ({
      id: kind,
      kind,
      name: kind,
      config: configFor(form, pick, ["m1"]),
    })),
    flows: [
      { id: "main", steps: main },
      { id: "sub", steps: flowOf("s", ["start", "return", ...more(2)]) },
    ],
  });
  const linked = (step: Step, steps: readonly Step[]): Step => {
    const anyStep = [...steps.slice(1).map(({ id }) => id), ...(steps[0]?.id === "m0" ? ["m2", "m2"] : [])];
    const links = exitsOf({ project: draft, catalog }, step).flatMap(({ id, type, unlinked }) => {
      if (step.id === "m0" || type === "briefing")
        return [[id, pick([1, 2, 3, 4, 5]) < 5 ? (step.id === "m0" ? "m1" : "m3") : pick(anyStep)]];
      return pick([true, true, !unlinked, false]) ? [[id, pick(anyStep)]] : [];
    });
    return { ...step, links: Object.fromEntries(links) as Step["links"] };
  };
  const flows = draft.flows.map((flow) => ({
    ...flow,
    steps: flow.steps.map((step) => linked(step, flow.steps)),
  }));
  return { catalog, project: { ...draft, flows } };
}

function randomAnswer(program: Program, state: CallState, pick: Pick): Answer {
  const { request } = state.context;
  const values = (names: readonly { name: string }[] = []): Answer["values"] =>
    Object.fromEntries(
      names.map(({ name }) => [name, pick([2, "a", true, null, FORBIDDEN, ...LISTED_NUMBERS.slice(2)])]),
    );
  const tool = (): Answer => {
    const offered = pick([...modelView(program, state).tools, undefined]);
    if (!offered) return { tool: "no_such_tool" };
    const wrong = Object.fromEntries(
      Object.keys(sampleArguments(offered)).map((name) => [name, pick([FORBIDDEN, 7, null, "", []])]),
    );
    return {
      tool: offered.name,
      arguments: pick([sampleArguments(offered), ...(offered.examples ?? []), wrong, "text"]),
    };
  };
  if (pick([1, 2, 3, 4, 5, 6, 7, 8, 9]) === 9)
    return pick([{ error: "It broke." }, {}, { outcome: "nonsense", choice: "nonsense" }]);
  switch (request?.type) {
    case "choice":
      return pick([true, true, false]) ? { choice: pick([...request.choices, undefined])?.id } : tool();
    case "extract":
      return { values: values(request.wanted) };
    case "outside":
      return {
        outcome: pick([request.outcomes[0], ...request.outcomes, request.outcomes[0]])?.id,
        values: values(request.wanted),
        data: pick([undefined, undefined, null, "odd", [1]]),
      };
    default:
      return request?.type === "speech" && request.mayUseTools ? tool() : { text: "Words" };
  }
}

/** Mostly what the call is waiting for, and sometimes anything else, at any time. */
export function randomInput(program: Program, state: CallState, pick: Pick): Input {
  const { request, now, requestsMade } = state.context;
  const party = pick(["caller", "destination"] as const);
  const roll = pick(Array.from({ length: 40 }, (_, index) => index));
  if (roll === 39) return { type: "hangup", party, at: now };
  if (roll === 38) return { type: "time", at: now + pick([1, 40_000, 70_000]) };
  if (roll === 37)
    return {
      type: "answer",
      request: requestsMade - 1,
      answer: { outcome: "answered", choice: "c0" },
      at: now - 5,
    };
  if (roll >= 35) return { type: "say", party, text: "Wait!", at: now + 10 };
  if (roll >= 33) return { type: "keys", party, digits: pick(["1", "12#", "x"]), at: now + 10 };
  const automatic = roll < 26 ? automaticInput(program, state) : undefined;
  const action = (): CallAction => {
    if (request?.type !== "listen") return answering(state, randomAnswer(program, state, pick));
    if (roll >= 28) return { type: "time" };
    return request.keypad
      ? { type: "keys", party: request.party, digits: pick([...request.keypad.examples, "1"]) }
      : { type: "say", party: request.party, text: "Hello" };
  };
  return automatic ?? timed(program, state, action(), "test");
}
