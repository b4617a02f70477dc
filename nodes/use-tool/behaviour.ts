import { own, type Json, type JsonObject } from "../../utils/json.ts";
import { asText, fieldAt } from "../../utils/json-text.ts";
import { cutText } from "../../utils/text.ts";
import { finish, goTo, wait, type Move } from "../../engine/call/move.ts";
import type { ExtractionField } from "../../engine/call/request.ts";
import type { Call } from "../../engine/kinds/behaviour/call.ts";
import type { Behaviour, Here, Phase } from "../../engine/kinds/behaviour/phase.ts";
import type { LibraryTool, ResponseField, Usable } from "../../engine/kinds/operation.ts";
import type { parametersOf } from "../../engine/kinds/tool-arguments.ts";
import { asArgument } from "./arguments.ts";
import { itemOf, leftToModel, responseFieldsOf, toolsOf, type Config } from "./form.ts";
import { requestFor } from "./invocation.ts";
import { LONGEST_RESULT } from "./response.ts";

function argumentAsField({ name, schema }: ReturnType<typeof parametersOf>[number]): ExtractionField {
  const { type, description, enum: allowed } = schema;
  const shape = type === "array" || type === "object" ? `As JSON that fits ${JSON.stringify(schema)}` : "";
  return {
    name,
    type: type === "number" || type === "integer" ? "number" : type === "boolean" ? "boolean" : "text",
    description: shape || asText(description),
    choices: type === "string" && Array.isArray(allowed) ? (allowed as Json[]).map(asText) : undefined,
  };
}

function responseAsField({ variable, type, path }: ResponseField): ExtractionField {
  return {
    name: variable,
    type,
    description: path === "" ? "The whole response" : `${path} in the response`,
  };
}

/** Runs `phase` with the item and the tool that the step or the model named, or fails if there is none. */
function withTool(
  phase: (call: Call, here: Here<Config>, used: Usable, tool: LibraryTool) => Move,
): Phase<Config>["enter"] {
  return (call, here) => {
    const used = itemOf(here.config, call.projectContext);
    const tools = used ? toolsOf(here.config, used) : [];
    const tool = here.tool
      ? tools.find(({ name }) => name === here.tool?.name)
      : tools.length === 1
        ? tools[0]
        : undefined;
    const barred = used?.operation.unavailable?.(used.config);
    if (used && tool && !barred) return phase(call, here, used, tool);
    const message = barred
      ? `${used?.item.name} was not run. ${barred}.`
      : "No tool was run, because none is picked.";
    if (!here.tool) call.note("failed", message, { forModel: true });
    return finish("failed", message);
  };
}

function send(call: Call, here: Here<Config>, used: Usable, tool: LibraryTool): Move {
  const request = requestFor(call, used, tool, here.data as JsonObject, here.config.arguments);
  if (!here.tool) call.log({ type: "tool", name: tool.name, arguments: request.payload.arguments });
  return wait({ ...request, wanted: responseFieldsOf(here.config, used).map(responseAsField) });
}

function report(call: Call, here: Here<Config>, tool: LibraryTool, outcome: string, text: string): Move {
  const message =
    text.length > LONGEST_RESULT ? `${cutText(text, LONGEST_RESULT)}… (the rest was cut)` : text;
  const { failureTo } = here.config;
  if (failureTo !== "") call.setVariable(failureTo, outcome === "failed" ? message : "");
  if (!here.tool) call.log({ type: "result", name: tool.name, outcome, message });
  return finish(outcome, message);
}

export const behaviour: Behaviour<Config> = {
  preparing: {
    next: ["running"],
    enter: withTool((call, here, _used, tool) => {
      if (here.tool) return goTo("running", here.tool.arguments);
      call.say(here.config.line);
      const fields = leftToModel(here.config, tool).map(argumentAsField);
      return fields.length > 0 && call.agent
        ? wait({ type: "extract", wanted: fields })
        : goTo("running", {});
    }),
    // Missing arguments are left for the connector to refuse, because they do not affect a sample response.
    answered: withTool((call, here, _used, tool) => {
      const { values = {}, error } = here.answer;
      if (error !== undefined)
        return report(call, here, tool, "failed", `${tool.name} was not run: ${error}`);
      const found = leftToModel(here.config, tool).flatMap(({ name, schema }): [string, Json][] => {
        const value = own(values, name) ?? null;
        return value === null ? [] : [[name, asArgument(value, schema)]];
      });
      return goTo("running", Object.fromEntries(found));
    }),
  },
  running: {
    enter: withTool(send),
    answered: withTool((call, here, used, tool) => {
      const { outcome, data, values = {}, error, timedOut } = here.answer;
      if (outcome !== "done") {
        const { operation, config } = used;
        const fault = timedOut ? "timeout" : outcome;
        const cause =
          error ?? `${operation.failures.find(({ id }) => id === fault)?.label ?? "It gave no answer"}.`;
        // The connector never retries a side effect, so the model is warned not to either.
        const unsure =
          (fault === "timeout" || fault === "unreadable") &&
          operation.changesSomething?.(config, tool.listedAs ?? tool.name);
        const caution = unsure
          ? " It may still have gone through, so do not repeat it without checking."
          : "";
        return report(call, here, tool, "failed", `${tool.name} failed. ${cause}${caution}`);
      }
      const fields = responseFieldsOf(here.config, used);
      const found = Object.fromEntries(fields.map(({ variable, path }) => [variable, fieldAt(data, path)]));
      call.fill(fields.map(responseAsField), { values: { ...found, ...values } });
      const overridden =
        Object.keys(values).length > 0 ? `\nThese values take precedence: ${JSON.stringify(values)}` : "";
      return report(call, here, tool, "done", (asText(data) || "Done.") + overridden);
    }),
  },
};
