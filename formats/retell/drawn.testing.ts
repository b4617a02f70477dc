import { runInNewContext } from "node:vm";
import type { Json, JsonObject } from "../../utils/json.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { fixed, rule, contextOf, step, words } from "../../nodes/scripted-call.testing.ts";

/** Runs a code node's script as Retell does, with every variable as text in `dv`. */
export function runCode(code: string, dv: JsonObject): JsonObject {
  return JSON.parse(
    JSON.stringify(runInNewContext(`(function () {${code}\n})()`, { dv }) as Json),
  ) as JsonObject;
}

const updates = (...pairs: [string, string][]): object => ({
  updates: pairs.map(([variable, value]) => ({ variable, value })),
});

/** Counts tries, asks the model, and ends in an agentic warm transfer. */
export const RECEPTION: ProjectContext = contextOf(
  [
    step(
      "desk",
      "agent",
      { greeting: fixed("Hello {{name}}."), prompt: "You are a receptionist." },
      { help: "count", done: "bye" },
      {
        conditions: [words("help", "They need help"), words("done", "They are done")],
      },
    ),
    step("count", "update-state", updates(["tries", "tries + 1"], ["upset", 'llm: "Is the caller upset?"']), {
      done: "route",
    }),
    step(
      "route",
      "branch",
      {},
      { urgent: "put-through", many: "bye", otherwise: "desk" },
      {
        conditions: [rule("urgent", "upset and tries * 2 < 5"), rule("many", "tries >= 3")],
      },
    ),
    step(
      "put-through",
      "transfer",
      { destination: "nurse", mode: "agentic" },
      { briefing: "briefer", failed: "sorry" },
    ),
    step(
      "briefer",
      "agent",
      { isTransferAgent: true },
      { yes: "join", no: "drop" },
      {
        conditions: [words("yes", "They accept"), words("no", "They refuse")],
      },
    ),
    step("join", "bridge"),
    step("drop", "cancel"),
    step("sorry", "say", { line: fixed("Nobody is free.") }, { next: "bye" }),
    step("bye", "end", { line: fixed("Goodbye.") }),
  ],
  {
    variables: [
      { name: "tries", type: "number", initial: 0 },
      { name: "upset", type: "boolean" },
      { name: "name", type: "text", input: true },
    ],
    destinations: [{ id: "nurse", name: "Nurse", live: "+14155550132", test: "+14155550100" }],
  },
);

/** Collects, runs a subflow that can hang up, and has a from-anywhere step. */
export const ORDERS: ProjectContext = contextOf(
  [
    step("shop", "agent", { goesStraightOn: true, prompt: "You take orders." }, { next: "order" }),
    step(
      "order",
      "conversation",
      {
        opening: "How many?",
        instruction: "Find the quantity.",
        collect: [{ variable: "quantity", type: "number" }],
      },
      { large: "check", small: "thanks", quit: "bye" },
      {
        conditions: [
          rule("large", "quantity * 19.99 > 100"),
          rule("small", "quantity > 0"),
          words("quit", "They give up"),
        ],
      },
    ),
    step("check", "subflow", { flow: "credit" }, { otherwise: "thanks" }),
    step("thanks", "conversation", { instruction: "Thank them.", leaves: "reply" }, { next: "bye" }),
    step(
      "human",
      "transfer",
      { destination: "desk" },
      { failed: "bye" },
      { anywhere: { type: "words", text: "They ask for a person" } },
    ),
    step("bye", "end", { line: fixed("Goodbye.") }),
  ],
  {
    destinations: [{ id: "desk", name: "Desk", live: "+14155550132" }],
    flows: [
      {
        id: "credit",
        name: "Credit check",
        steps: [
          step("credit-start", "start", {}, { next: "consent" }),
          step(
            "consent",
            "conversation",
            { instruction: "Ask for consent." },
            { yes: "back", no: "refused" },
            {
              conditions: [words("yes", "They consent"), words("no", "They refuse")],
            },
          ),
          step("back", "return"),
          step("refused", "end", { line: fixed("Then we cannot go on.") }),
        ],
      },
    ],
  },
);
