import { scopeOf } from "../../engine/kinds/variable-scope.ts";
import { type JsonObject, recordOf } from "../../utils/json.ts";
import type { Step } from "../../engine/document/project.ts";
import { stepName } from "../../engine/kinds/catalog.ts";
import { readConfig } from "../../engine/kinds/config.ts";
import type { Line } from "../../engine/kinds/field.ts";
import { variablesIn, type ValueType } from "../../expression-lang/index.ts";
import { conversation } from "../../nodes/conversation/kind.ts";
import { extract } from "../../nodes/extract/kind.ts";
import { extractionFieldsFrom } from "../../nodes/extract/fields.ts";
import { say } from "../../nodes/say/kind.ts";
import { transferForm } from "../../nodes/transfer/form.ts";
import { updateState } from "../../nodes/update-state/kind.ts";
import { sourceInfo } from "../toolkit/source-info.ts";
import { at, listOf, objectOf } from "../../utils/loose-json.ts";
import { agentConfig, hoursInWords, lineOf, spoken } from "../toolkit/export/steps.ts";
import { lacksStep } from "../toolkit/export/losses.ts";
import {
  type FlatFlow,
  type FlatStep,
  hasExit,
  onlyHangsUp,
  onlyNext,
  toolsAt,
  type FlatLink,
} from "../toolkit/export/flat-flow.ts";
import { ELEVENLABS, MOST_UPDATES, PROMPT } from "./dialect.ts";
import { ALWAYS } from "./graph.ts";
import { asked, writeExpression } from "./write-expression.ts";
import { systemTool, Tools, transferFields } from "./write-tools.ts";
import type { ExportContext } from "../toolkit/export/context.ts";

const TRANSFER_NOW = "Call transfer_to_number now. If it fails, tell the caller and carry on helping them.";

/** A phone node hangs up if the transfer fails, so it serves only where the flow does the same. */
export function isPhoneNode(flat: FlatStep): boolean {
  return flat.step.kind === "transfer" && onlyHangsUp(flat) && (!flat.agent || hasExit(flat, "failed"));
}

/** Writes each flat step as a chain of nodes, and each of its links as an edge condition. */
export class NodeWriter {
  readonly tools: Tools;
  /** The step whose greeting is the agent's first message. */
  readonly greeter: FlatStep | undefined;
  /** Whether the only agent's tools can be set on the agent, instead of on each node. */
  readonly oneAgent: boolean;
  readonly #out: ExportContext;
  readonly #flow: FlatFlow;

  constructor(out: ExportContext, flow: FlatFlow) {
    [this.#out, this.#flow] = [out, flow];
    this.tools = new Tools(out);
    this.oneAgent = flow.flatSteps.every(({ agent }) => !agent || agent === flow.firstAgent);
    const next =
      flow.first?.step.config.speaksFirst === "caller" ? undefined : flow.first && onlyNext(flow.first);
    const { greeting } = agentConfig(next?.step);
    this.greeter =
      next?.step.kind === "agent" && greeting.mode === "fixed" && spoken(greeting) ? next : undefined;
  }

  #expression(step: Step, source: string, expected?: ValueType): JsonObject | string {
    const { ctx, report, variables } = this.#out;
    const written = writeExpression(source, scopeOf(ctx), variables, expected);
    if (!written.ok) return written.message;
    if (written.value.rewritten)
      report.rewritten(step, "“not”, a minus sign or a cast is written with other operators.");
    for (const difference of written.value.differences) report.approximated(step, difference);
    return written.value.tree;
  }

  condition({ step }: FlatStep, link: FlatLink): JsonObject {
    const { project, report, variables } = this.#out;
    const { type, text, exit } = link;
    const label = link.label || undefined;
    const inWords = (condition: string): JsonObject => ({ type: "llm", label, condition });
    const imported = sourceInfo(link, ELEVENLABS);
    if (type === "always") return ALWAYS;
    if (imported.expression && imported.text === text)
      return { type: "expression", label, expression: imported.expression };
    if (type === "words") return inWords(variables.text(text));
    if (type === "outcome") {
      if (step.kind === "opening-hours") {
        const state = exit === "holiday" ? "Today is a holiday" : `We are ${exit} now`;
        const butHoliday = exit === "closed" && step.links.holiday ? ", and today is no holiday" : "";
        return inWords(`${state}${butHoliday}. It is {{system__time}}. ${hoursInWords(project, step)}`);
      }
      if (step.kind === "use-tool" || at(sourceInfo(step, ELEVENLABS), "node.type") === "tool")
        return { type: "result", successful: exit === "success" };
      return inWords(exit === "failed" ? "It failed." : `The outcome was: ${link.label}.`);
    }
    const expression = this.#expression(step, text, "boolean");
    if (typeof expression !== "string") return { type: "expression", label, expression };
    report.approximated(step, `ElevenLabs has no form for ${expression}, so the model judges that rule.`);
    const values = [...new Set(variablesIn(text).map(({ name }) => `${name} is "{{${name}}}"`))].join(", ");
    return inWords(variables.text(`This holds: ${text}${values && `, where ${values}`}`));
  }

  /** A node's `conversation_config`: where its agent differs from the first. */
  #overrides({ agent }: FlatStep, prompt?: JsonObject): JsonObject {
    if (!agent || agent === this.#flow.firstAgent) return { agent: { prompt } };
    const config = agentConfig(agent);
    this.#out.report.rewritten(agent, "Its prompt and voice replace the first agent's at each of its steps.");
    if (sourceInfo(agent, ELEVENLABS).added)
      this.#out.report.approximated(
        agent,
        "It was an agent of its own. Here it has the first agent's model, timers, documents, workspace tools and transfers that are not drawn, in place of its own.",
      );
    if (config.languages.length > 1 || config.timezone || !config.interruptible)
      this.#out.report.approximated(
        agent,
        "It shares the first agent's further languages, time zone and interruptions.",
      );
    return {
      agent: {
        language: config.languages[0]?.language,
        prompt: { prompt: this.#out.variables.text(config.prompt), ...prompt },
      },
      tts: { voice_id: config.voice || undefined },
    };
  }

  #say(flat: FlatStep, line: Line, more: JsonObject = {}): JsonObject[] {
    if (!spoken(line)) return [];
    const text = this.#out.variables.text(line.text);
    const message = line.mode === "fixed" ? { type: "literal", text } : { type: "prompt", prompt: text };
    const conversation_config = this.#overrides(flat);
    return [{ type: "say", label: this.label(flat), message, conversation_config, ...more }];
  }

  label({ step }: FlatStep): string {
    return stepName(this.#out.ctx.catalog, step);
  }

  #talk(flat: FlatStep, instruction: string, entry: string, transfers: JsonObject[]): JsonObject {
    const { node, replacesPrompt } = sourceInfo(flat.step, ELEVENLABS);
    const attached = toolsAt(flat).filter(({ owner }) => !this.oneAgent || owner.id !== flat.agent?.id);
    const { ids, inline, system } = this.tools.attached(attached);
    if (transfers.length > 0) system.transfer_to_number = systemTool("transfer_to_number", "", { transfers });
    const text = this.#out.variables.text(instruction);
    return {
      type: "override_agent",
      label: this.label(flat),
      additional_prompt: replacesPrompt ? "" : text,
      additional_tool_ids: [...listOf(objectOf(node).additional_tool_ids), ...ids],
      entry_behavior:
        objectOf(node).type === "override_agent" && entry === "generate_immediately" ? undefined : entry,
      conversation_config: this.#overrides(flat, {
        built_in_tools: recordOf(Object.entries(system)),
        tools: inline.length > 0 ? [...inline, ...listOf(at(node, `${PROMPT}.tools`))] : undefined,
        ...(replacesPrompt && { prompt: text }),
      }),
    };
  }

  #extraction(flat: FlatStep, rows: Parameters<typeof extractionFieldsFrom>[0]): JsonObject[] {
    const { variables } = this.#out;
    const updates = extractionFieldsFrom(rows).map(({ name, type, description, choices }) => ({
      type: "dynamic_variable",
      variable_name: variables.use(name),
      expression: asked(type, variables.text(description ?? "") || name, choices),
      required: false,
    }));
    return Array.from({ length: Math.ceil(updates.length / MOST_UPDATES) }, (_, index) => ({
      type: "update_state",
      label: this.label(flat),
      updates: updates.slice(index * MOST_UPDATES, (index + 1) * MOST_UPDATES),
    }));
  }

  /** An update that reads an earlier one's variable starts a new node, as the order within a node is not documented. */
  #update(flat: FlatStep): JsonObject[] {
    const { ctx, report, variables } = this.#out;
    const groups: { sets: Set<string>; updates: JsonObject[] }[] = [];
    for (const { variable, value } of readConfig(updateState.form, flat.step.config).updates) {
      const type = scopeOf(ctx).typeOf(variable);
      const expression = this.#expression(flat.step, value, type === "any" ? undefined : type);
      if (typeof expression === "string") {
        report.unsupported(flat.step, `ElevenLabs has no form for ${expression}.`);
        continue;
      }
      const last = groups.at(-1);
      const group =
        last && !variablesIn(value).some(({ name }) => last.sets.has(name))
          ? last
          : { sets: new Set<string>(), updates: [] };
      if (group !== last) groups.push(group);
      group.sets.add(variable);
      const variable_name = variables.use(variable);
      group.updates.push({ type: "dynamic_variable", variable_name, expression, required: true });
    }
    if (groups.length > 1)
      report.approximated(flat.step, "Its updates run in turn, so one that fails does not undo the others.");
    if (hasExit(flat, "failed"))
      report.approximated(flat.step, "Its Failed link is left out: an update has no such exit.");
    return groups.map(({ updates }) => ({ type: "update_state", label: this.label(flat), updates }));
  }

  transferRow(from: FlatStep, link: FlatLink): JsonObject {
    const { report, variables } = this.#out;
    const { step } = link.to;
    const { announcement } = readConfig(transferForm, step.config);
    report.rewritten(
      step,
      "It becomes the transfer tool of each step that leads to it, so a failure returns to the agent.",
    );
    if (spoken(announcement))
      report.approximated(step, "The model is asked to say the announcement, and may reword it.");
    if (from.links.some(({ type }) => type === "always"))
      report.approximated(
        from.step,
        "It moves on after every reply, which may be before the transfer tool is used.",
      );
    const first = spoken(announcement) ? ` (First tell the caller: ${announcement.text})` : "";
    return { ...transferFields(this.#out, step, true), condition: variables.text(link.text + first) };
  }

  #transfer(flat: FlatStep): JsonObject[] {
    const { step, links } = flat;
    const before = this.#say(flat, readConfig(transferForm, step.config).announcement, {
      wait_for_speech_completion: true,
    });

    if (isPhoneNode(flat))
      return [...before, { type: "phone_number", ...transferFields(this.#out, step, false) }];
    this.#out.report.approximated(
      step,
      `A phone step would hang up on failure, so the model is told to use the transfer tool, and ${links.length > 0 ? "judges how it failed" : "carries on from there if it fails"}.`,
    );
    const row = { ...transferFields(this.#out, step, true), condition: "At once." };
    return [...before, this.#talk(flat, TRANSFER_NOW, "generate_immediately", [row])];
  }

  nodesOf(flat: FlatStep, transfers: JsonObject[]): JsonObject[] {
    const { report } = this.#out;
    const { step, listens } = flat;
    const line = lineOf(step);
    switch (step.kind) {
      case "start":
        return flat === this.#flow.first ? [{ type: "start" }] : [];
      case "say": {
        const { uninterrupted } = readConfig(say.form, step.config);
        if (uninterrupted)
          report.approximated(step, "The flow waits for the line, but the caller can talk over it.");
        return this.#say(flat, line, uninterrupted ? { wait_for_speech_completion: true } : {});
      }
      case "end":
        if (spoken(line)) report.rewritten(step, "Its last words become a step of their own.");
        return [...this.#say(flat, line, { wait_for_speech_completion: true }), { type: "end" }];
      case "agent": {
        const { greeting } = agentConfig(step);
        const before = flat === this.greeter ? [] : this.#say(flat, greeting);
        const entry = spoken(greeting) ? "wait_for_user" : "generate_immediately";
        return listens ? [...before, this.#talk(flat, "", entry, transfers)] : before;
      }
      case "conversation": {
        const { instruction, opening, collect } = readConfig(conversation.form, step.config);
        const before = this.#say(flat, { mode: "fixed", text: opening });
        if (!listens)
          return before.length > 0 ? before : this.#say(flat, { mode: "prompt", text: instruction });
        if (before.length > 0) report.rewritten(step, "Its opening words become a step of their own.");
        if (collect.length > 0)
          report.rewritten(
            step,
            "After each reply an update collects its variables, and leads back if no condition holds.",
          );
        // "auto" waits after the opening words, and replies on the way back from collecting.
        return [
          ...before,
          this.#talk(flat, instruction, before.length > 0 ? "auto" : "generate_immediately", transfers),
          ...this.#extraction(flat, collect),
        ];
      }
      case "extract":
        report.rewritten(step, "It becomes an update that asks the model for each value.");
        return this.#extraction(flat, readConfig(extract.form, step.config).variables);
      case "update-state":
        return this.#update(flat);
      case "branch":
        if (!sourceInfo(step, ELEVENLABS).node)
          report.rewritten(
            step,
            "It becomes an update that only notes where the call is, with the conditions on its links.",
          );
        return [];
      case "opening-hours":
        report.approximated(step, "The model compares the time with the hours.");
        return [];
      case "transfer":
        return this.#transfer(flat);
      case "use-tool":
        return [
          ...this.#say(flat, line),
          { type: "tool", tools: this.tools.idOf(step).map((id) => ({ tool_id: id })) },
        ];
    }
    if (step.kind === "stand-in" && sourceInfo(step, ELEVENLABS).node)
      return [objectOf(sourceInfo(step, ELEVENLABS).node)];
    lacksStep(this.#out, step);
    return [];
  }
}
