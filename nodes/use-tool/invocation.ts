import type { Json, JsonObject } from "../../utils/json.ts";
import { secretsIn, templateVariables, type Variables } from "../../expression-lang/index.ts";
import type { OutsideRequest } from "../../engine/call/request.ts";
import type { Call } from "../../engine/kinds/behaviour/call.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import type { LibraryTool, Usable } from "../../engine/kinds/operation.ts";
import { parametersOf } from "../../engine/kinds/tool-arguments.ts";
import { libraryUsages, variablesReadBy } from "../../engine/kinds/usages.ts";
import { asArgument } from "./arguments.ts";

/**
 * The payload of a request to use a library item. It carries values but no templates, so the connector renders
 * variables and secrets in one pass and never interprets a value as a template.
 */
export type Invocation = JsonObject & {
  item: string;
  tool: string;
  arguments: JsonObject;
  variables: Variables;
};

/** The project's variables that an item's templates read. An argument shadows a variable of the same name. */
export function variablesNeeded({ catalog }: ProjectContext, { item, config, operation }: Usable): string[] {
  const locals = catalog.libraryKinds.get(item.kind)?.locals?.(config) ?? [];
  const read = libraryUsages(catalog, item).flatMap((usage) => (usage.applies ? variablesReadBy(usage) : []));
  const forFixed = operation
    .tools(config, item)
    .flatMap(({ fixed = [] }) => fixed.flatMap(({ value }) => templateVariables(value)));
  return [
    ...new Set([
      ...read.filter((name) => !locals.includes(name)),
      ...forFixed.map(({ name }) => name),
      ...(operation.reads?.(config) ?? []),
    ]),
  ];
}

/** A fixed argument with a secret is rendered by the connector, so that the call's state never holds the secret. */
export function holdsSecret(template: string): boolean {
  return secretsIn(template).length > 0;
}

/** The request that uses a tool. The arguments that the item or `templated` give replace any that the model gave. */
export function requestFor(
  call: Call,
  used: Usable,
  tool: LibraryTool,
  fromModel: JsonObject,
  templated: readonly { name: string; value: string }[] = [],
): OutsideRequest & { payload: Invocation } {
  const { item, config, operation } = used;
  const fixed = tool.fixed ?? [];
  const schemas = new Map([...parametersOf(tool), ...fixed].map(({ name, schema }) => [name, schema]));
  const given = [...fixed.filter(({ value }) => !holdsSecret(value)), ...templated].map(
    ({ name, value }): [string, Json | undefined] => {
      const text = call.render(value);
      return [name, text === "" ? undefined : asArgument(text, schemas.get(name) ?? {})];
    },
  );
  const present = [...new Map([...Object.entries(fromModel), ...given])].filter(
    ([, value]) => value !== undefined,
  );
  return {
    type: "outside",
    service: operation.service.id,
    question: `How does ${tool.listedAs ?? (item.name || "the tool")} answer?`,
    payload: {
      item: item.id,
      tool: tool.listedAs ?? tool.name,
      arguments: Object.fromEntries(present),
      variables: Object.fromEntries(
        variablesNeeded(call.projectContext, used).map((name) => [name, call.variable(name)]),
      ),
      ...operation.payload?.(config, call),
    },
    outcomes: [{ id: "done", label: "It answers", data: tool.sample }, ...operation.failures],
  };
}
