import { parseTemplate, type Placeholder } from "../../expression-lang/index.ts";
import { own, type Json, type JsonObject } from "../../utils/json.ts";
import { readArguments } from "../../engine/kinds/tool-arguments.ts";
import { asArgument } from "../../nodes/use-tool/arguments.ts";
import { holdsSecret, type Invocation } from "../../nodes/use-tool/invocation.ts";
import { asText } from "../../utils/json-text.ts";
import { Fault, type Connector, type ConnectorContext } from "../connector.ts";
import { itemFor } from "../held-back.ts";

/** The context of one invocation of a library item. */
export interface Use<C> extends ConnectorContext {
  config: C;
  invocation: Invocation;
  signal: AbortSignal;
  /** An argument, a variable, or a secret that is approved for the item's hosts. */
  valueOf: (placeholder: Placeholder) => Json;
}

export type Encode = (text: string, placeholder: Placeholder) => string;

/** Fills a template in one pass, so that a placeholder inside a value is never expanded. */
export function fill(
  { valueOf }: Pick<Use<object>, "valueOf">,
  template: string,
  encode: Encode = (text) => text,
): string {
  return parseTemplate(template)
    .map((part) => (part.type === "text" ? part.text : encode(asText(valueOf(part)), part)))
    .join("");
}

/** The connector for a kind of library item. `run` gets validated arguments, and returns the response. */
export function libraryConnector<C>(run: (use: Use<C>) => Promise<Json>): Connector {
  return async (request, context, signal) => {
    const asked = request.payload as Invocation;
    const used = itemFor(context.program.plan.ctx, request);
    const tool = used?.operation
      .tools(used.config, used.item)
      .find(({ name, listedAs = name }) => listedAs === asked.tool);
    if (!used || !tool) throw new Fault("error", "It is not in the Library.");
    const checked = readArguments(tool, asked.arguments);
    // An after-call run has no agent to supply arguments, so missing ones are allowed.
    if (!checked.ok && context.state.context.request) throw new Fault("error", checked.message);
    const hosts = used.operation.hosts?.(used.config) ?? [];
    const valueAmong =
      (given: JsonObject) =>
      ({ type, name }: Placeholder): Json =>
        type === "secret"
          ? context.vault.reveal(name, hosts)
          : (own(given, name) ?? own(asked.variables, name) ?? null);
    const secret = (tool.fixed ?? [])
      .filter(({ value }) => holdsSecret(value))
      .map(({ name, value, schema }): [string, Json] => [
        name,
        asArgument(fill({ valueOf: valueAmong({}) }, value), schema),
      ]);
    const invocation = { ...asked, arguments: { ...asked.arguments, ...Object.fromEntries(secret) } };
    const valueOf = valueAmong(invocation.arguments);
    return {
      outcome: "done",
      data: await run({ ...context, config: used.config as C, invocation, signal, valueOf }),
    };
  };
}
