import { isJsonObject, type JsonObject } from "../../../utils/json.ts";
import type { Value, ValueType } from "../../../expression-lang/index.ts";
import type { Answer, CallAction, Request, ExtractionField } from "../../call/request.ts";
import { Call } from "../../kinds/behaviour/call.ts";
import { ANYWHERE } from "../../kinds/behaviour/routes.ts";
import { toolsInCall, type OfferedTool } from "../../kinds/offered-tools.ts";
import { parametersOf, sampleArguments } from "../../kinds/tool-arguments.ts";
import type { Program } from "../../machine/program.ts";
import type { SearchNode } from "./call-tree.ts";

/** A move that the search can try from a node. */
export interface MoveOption {
  move: CallAction;
  /** The step that it leads to, if that is known without running it. */
  leadsTo?: string;
  /** Shared by moves that have the same effect at many steps, so that the sweep tries only one. */
  dedupeKey?: string;
  /** It is off the usual path, so the search tries it later. */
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
  fields: readonly ExtractionField[],
  value: (field: ExtractionField) => Value = sampleOf,
): Record<string, Value> {
  return Object.fromEntries(fields.map((field) => [field.name, value(field)]));
}

function argumentsToTry(tool: OfferedTool): readonly JsonObject[] {
  if (tool.examples?.length) return tool.examples;
  const required = parametersOf(tool).map(({ name }) => name);
  return [sampleArguments({ ...tool, parameters: { ...tool.parameters, required } })];
}

function toolOptions({ plan }: Program, { state }: SearchNode): MoveOption[] {
  return toolsInCall(new Call(plan, state.context)).offered.flatMap((tool) =>
    argumentsToTry(tool)
      .filter(isJsonObject)
      .map((given, index) => ({
        move: answer({ tool: tool.name, arguments: given }),
        dedupeKey: `${tool.holder} ${tool.name} ${index}`,
        unusual: true,
      })),
  );
}

function listenOptions({ party, keypad }: Extract<Request, { type: "listen" }>): MoveOption[] {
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
    ...hangUps.map((move) => ({
      move,
      unusual: true,
      dedupeKey: party === "caller" ? "hang up" : undefined,
    })),
  ];
}

function extractOptions(
  { wanted: fields, expression }: Extract<Request, { type: "extract" }>,
  findsValues: boolean,
): MoveOption[] {
  const [found, nothing] = [{ move: answer({ values: filled(fields) }) }, { move: answer({}) }];
  const [only] = fields;
  // The solver finds the values that rules need. These are for steps that branch on an answer themselves.
  const others =
    fields.length === 1 && only ? (only.type === "boolean" ? [false] : (only.choices?.slice(1) ?? [])) : [];
  const singles = others
    .slice(0, MOST_SINGLE_VALUES)
    .map((value) => ({ move: answer({ values: filled(fields, () => value) }), unusual: !expression }));
  return findsValues || expression
    ? [found, ...singles, { ...nothing, unusual: true }]
    : [nothing, { ...found, unusual: true }];
}

function outsideOptions(
  { outcomes, wanted: fields = [] }: Extract<Request, { type: "outside" }>,
  findsValues: boolean,
): MoveOption[] {
  const plain = outcomes.map(({ id }, index) => ({ move: answer({ outcome: id }), unusual: index > 0 }));
  if (fields.length === 0) return plain;
  const outcome = outcomes[0]?.id;
  const [found, nothing] = [filled(fields), filled(fields, () => null)].map((values) =>
    answer({ outcome, values }),
  );
  const [usual, other] = (findsValues ? [found, nothing] : [nothing, found]) as [CallAction, CallAction];
  return [
    { move: usual },
    ...plain.map((option) => ({ ...option, unusual: true })),
    { move: other, unusual: true },
  ];
}

/** The moves available at a node, the most usual first. */
export function optionsAt(program: Program, node: SearchNode): MoveOption[] {
  const { request } = node.state.context;
  switch (request?.type) {
    case "listen":
      return listenOptions(request);
    case "speech":
      return [{ move: answer({}) }, ...toolOptions(program, node)];
    case "extract":
      return extractOptions(request, node.scenario.findsValues);
    case "outside":
      return outsideOptions(request, node.scenario.findsValues);
    case "choice": {
      const { links } = program.plan.vertex(request.step);
      const target = (id: string): string | undefined => links.find(({ exit }) => exit.id === id)?.to.id;
      const choices = request.choices.map(({ id }): MoveOption => {
        const move = answer({ choice: id });
        return id.startsWith(ANYWHERE) && target(id) === undefined
          ? { move, leadsTo: id.slice(ANYWHERE.length), dedupeKey: id, unusual: true }
          : { move, leadsTo: target(id) };
      });
      const none = { move: answer({}), leadsTo: target("otherwise") };
      return [...choices, none, ...(request.mayUseTools ? toolOptions(program, node) : [])];
    }
    default:
      return [];
  }
}
