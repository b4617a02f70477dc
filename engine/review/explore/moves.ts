import { isJsonObject, type JsonObject } from "../../../utils/json.ts";
import type { Value, ValueType } from "../../../expression-lang/index.ts";
import type { Answer, CallAction, Request, ExtractionField } from "../../call/request.ts";
import { Call } from "../../kinds/behaviour/call.ts";
import { ANYWHERE } from "../../kinds/behaviour/routes.ts";
import { toolsInCall, type OfferedTool } from "../../kinds/offered-tools.ts";
import { parametersOf, sampleArguments } from "../../kinds/tool-arguments.ts";
import type { Program } from "../../machine/program.ts";
import type { Moment } from "./call-tree.ts";

/** Something that could happen next. */
export interface Option {
  move: CallAction;
  /** The step that it leads to, where that is plain. */
  leadsTo?: string;
  /** Names a move that does the same at many steps, and so need not be tried at each. */
  anywhere?: string;
  /** It is not how a call usually goes on. */
  unusual?: boolean;
}

const SAMPLES: Record<ValueType, Value> = { text: "example", number: 1, boolean: true };
const MOST_SINGLE_VALUES = 24;
const REPLY = "[The caller replies]";

export function sampleOf({ type, choices }: Pick<ExtractionField, "type" | "choices">): Value {
  return choices?.[0] ?? SAMPLES[type];
}

function answer(given: Answer): CallAction {
  return { type: "answer", request: 0, answer: given };
}

function filled(
  wanted: readonly ExtractionField[],
  value: (one: ExtractionField) => Value = sampleOf,
): Record<string, Value> {
  return Object.fromEntries(wanted.map((one) => [one.name, value(one)]));
}

function argumentsToTry(tool: OfferedTool): readonly JsonObject[] {
  if (tool.examples?.length) return tool.examples;
  const required = parametersOf(tool).map(({ name }) => name);
  return [sampleArguments({ ...tool, parameters: { ...tool.parameters, required } })];
}

function toolOptions({ plan }: Program, { state }: Moment): Option[] {
  return toolsInCall(new Call(plan, state.context)).offered.flatMap((tool) =>
    argumentsToTry(tool)
      .filter(isJsonObject)
      .map((given, index) => ({
        move: answer({ tool: tool.name, arguments: given }),
        anywhere: `${tool.holder} ${tool.name} ${index}`,
        unusual: true,
      })),
  );
}

function listenOptions({ party, keypad }: Extract<Request, { type: "listen" }>): Option[] {
  const usual: CallAction[] = keypad
    ? keypad.examples.map((digits) => ({ type: "keys", party, digits }))
    : [{ type: "say", party, text: party === "caller" ? REPLY : "[The destination replies]" }];
  const hangUps = [...new Set([party, "caller" as const])].map((who): CallAction => ({
    type: "hangup",
    party: who,
  }));
  return [
    ...usual.map((move) => ({ move })),
    { move: { type: "time" }, unusual: true },
    ...hangUps.map((move) => ({ move, unusual: true, anywhere: party === "caller" ? "hang up" : undefined })),
  ];
}

function extractOptions(
  { wanted, expression }: Extract<Request, { type: "extract" }>,
  findsValues: boolean,
): Option[] {
  const [found, nothing] = [{ move: answer({ values: filled(wanted) }) }, { move: answer({}) }];
  const [only] = wanted;
  // Rules get the values that they need elsewhere. These are for steps that act on an answer themselves.
  const others =
    wanted.length === 1 && only ? (only.type === "boolean" ? [false] : (only.choices?.slice(1) ?? [])) : [];
  const singles = others
    .slice(0, MOST_SINGLE_VALUES)
    .map((value) => ({ move: answer({ values: filled(wanted, () => value) }), unusual: !expression }));
  return findsValues || expression
    ? [found, ...singles, { ...nothing, unusual: true }]
    : [nothing, { ...found, unusual: true }];
}

function outsideOptions(
  { outcomes, wanted = [] }: Extract<Request, { type: "outside" }>,
  findsValues: boolean,
): Option[] {
  const plain = outcomes.map(({ id }, index) => ({ move: answer({ outcome: id }), unusual: index > 0 }));
  if (wanted.length === 0) return plain;
  const outcome = outcomes[0]?.id;
  const [found, nothing] = [filled(wanted), filled(wanted, () => null)].map((values) =>
    answer({ outcome, values }),
  );
  const [usual, other] = (findsValues ? [found, nothing] : [nothing, found]) as [CallAction, CallAction];
  return [
    { move: usual },
    ...plain.map((option) => ({ ...option, unusual: true })),
    { move: other, unusual: true },
  ];
}

/** All that could happen next, the most usual first. */
export function optionsAt(program: Program, moment: Moment): Option[] {
  const { request } = moment.state.context;
  switch (request?.type) {
    case "listen":
      return listenOptions(request);
    case "speech":
      return [{ move: answer({}) }, ...toolOptions(program, moment)];
    case "extract":
      return extractOptions(request, moment.opening.findsValues);
    case "outside":
      return outsideOptions(request, moment.opening.findsValues);
    case "choice": {
      const { links } = program.plan.vertex(request.step);
      const target = (id: string): string | undefined => links.find(({ exit }) => exit.id === id)?.to.id;
      const choices = request.choices.map(({ id }): Option => {
        const move = answer({ choice: id });
        return id.startsWith(ANYWHERE) && target(id) === undefined
          ? { move, leadsTo: id.slice(ANYWHERE.length), anywhere: id, unusual: true }
          : { move, leadsTo: target(id) };
      });
      const none = { move: answer({}), leadsTo: target("otherwise") };
      return [...choices, none, ...(request.mayUseTools ? toolOptions(program, moment) : [])];
    }
    default:
      return [];
  }
}
