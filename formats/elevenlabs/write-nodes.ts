import { scopeOf } from "../../engine/kinds/variable-scope.ts";
import type { JsonObject } from "../../utils/json.ts";
import type { Step } from "../../engine/document/project.ts";
import { stepName } from "../../engine/kinds/catalog.ts";
import { readConfig } from "../../engine/kinds/config.ts";
import type { Line } from "../../engine/kinds/field.ts";
import { variablesIn, type ValueType } from "../../expression-lang/index.ts";
import { agentForm } from "../../nodes/agent/form.ts";
import { conversation } from "../../nodes/conversation/kind.ts";
import { extract } from "../../nodes/extract/kind.ts";
import { extractionFieldsFrom } from "../../nodes/extract/fields.ts";
import { say } from "../../nodes/say/kind.ts";
import { transferForm } from "../../nodes/transfer/form.ts";
import { updateState } from "../../nodes/update-state/kind.ts";
import { sourceInfo } from "../toolkit/source-info.ts";
import { at, listOf, objectOf } from "../../utils/loose-json.ts";
import { hoursInWords } from "../toolkit/export/hours.ts";
import { lacksStep } from "../toolkit/export/losses.ts";
import {
  toolsAt,
  hangsUpSilently,
  onlyNext,
  spoken,
  type FlatFlow,
  type FlatStep,
  type Transition,
} from "../toolkit/export/flat-flow.ts";
import { ELEVENLABS, MOST_UPDATES, PROMPT } from "./dialect.ts";
import { ALWAYS } from "./graph.ts";
import { asked, writeExpression } from "./write-expression.ts";
import { systemTool, Tools, transferFields } from "./write-tools.ts";
import type { ExportContext } from "../toolkit/export/context.ts";

const TRANSFER_NOW = "Call transfer_to_number now. If it fails, tell the caller and carry on helping them.";

export function kept(step: Step): JsonObject {
  return sourceInfo(step, ELEVENLABS);
}

/** A phone node hangs up if the transfer fails, so it serves only where the flow does the same. */
export function isPhoneNode({ step, agent, transitions }: FlatStep): boolean {
  return (
    step.kind === "transfer" &&
    transitions.every(({ to }) => hangsUpSilently(to.step)) &&
    (!agent || transitions.some(({ exit }) => exit === "failed"))
  );
}

/** Writes what each place does, as one or more nodes in a row, and the conditions of its ways. */
export class NodeWriter {
  readonly tools: Tools;
  /** The place whose greeting is the agent's first message. */
  readonly greeter: FlatStep | undefined;
  /** Whether the only agent's tools can stand on the agent, instead of on each node. */
  readonly oneAgent: boolean;
  readonly #out: ExportContext;
  readonly #flow: FlatFlow;

  constructor(out: ExportContext, flow: FlatFlow) {
    [this.#out, this.#flow] = [out, flow];
    this.tools = new Tools(out);
    this.oneAgent = flow.flatSteps.every(({ agent }) => !agent || agent === flow.firstAgent);
    const next =
      flow.first?.step.config.speaksFirst === "caller" ? undefined : flow.first && onlyNext(flow.first);
    const { greeting } = readConfig(agentForm, next?.step.config ?? {});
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

  condition({ step }: FlatStep, transition: Transition): JsonObject {
    const { report, variables } = this.#out;
    const label = transition.label || undefined;
    const imported = sourceInfo(transition, ELEVENLABS);
    if (transition.type === "always") return ALWAYS;
    if (imported.expression && imported.text === transition.text)
      return { type: "expression", label, expression: imported.expression };
    if (transition.type === "words")
      return { type: "llm", label, condition: variables.text(transition.text) };
    if (transition.type === "outcome") {
      if (step.kind === "opening-hours") {
        const state = transition.exit === "holiday" ? "Today is a holiday" : `We are ${transition.exit} now`;
        const butHoliday =
          transition.exit === "closed" && step.links.holiday ? ", and today is no holiday" : "";
        return {
          type: "llm",
          label,
          condition: `${state}${butHoliday}. It is {{system__time}}. ${hoursInWords(this.#out.ctx, step)}`,
        };
      }
      if (step.kind === "use-tool" || objectOf(kept(step).node).type === "tool")
        return { type: "result", successful: transition.exit === "success" };
      return {
        type: "llm",
        label,
        condition: transition.exit === "failed" ? "It failed." : `The outcome was: ${transition.label}.`,
      };
    }
    const expression = this.#expression(step, transition.text, "boolean");
    if (typeof expression !== "string") return { type: "expression", label, expression };
    report.approximated(step, `ElevenLabs has no form for ${expression}, so the model judges that rule.`);
    const values = [
      ...new Set(variablesIn(transition.text).map(({ name }) => `${name} is "{{${name}}}"`)),
    ].join(", ");
    return {
      type: "llm",
      label,
      condition: variables.text(`This holds: ${transition.text}${values && `, where ${values}`}`),
    };
  }

  /** What differs from the first agent, for a node of another. */
  #overrides({ agent }: FlatStep, prompt?: JsonObject): JsonObject {
    if (!agent || agent === this.#flow.firstAgent) return { agent: { prompt } };
    const config = readConfig(agentForm, agent.config);
    this.#out.report.rewritten(agent, "Its prompt and voice replace the first agent's at each of its steps.");
    if (kept(agent).added)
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
    return [
      {
        type: "say",
        label: this.label(flat),
        message,
        conversation_config: this.#overrides(flat),
        ...more,
      },
    ];
  }

  label({ step }: FlatStep): string {
    return stepName(this.#out.ctx.catalog, step);
  }

  #talk(flat: FlatStep, instruction: string, entry: string, transfers: JsonObject[]): JsonObject {
    const { node, replacesPrompt } = kept(flat.step);
    const attached = toolsAt(flat).filter(({ owner }) => !this.oneAgent || owner.id !== flat.agent?.id);
    const { ids, inline, system } = this.tools.attached(attached);
    if (transfers.length > 0) system.transfer_to_number = systemTool("transfer_to_number", "", { transfers });
    const text = this.#out.variables.text(instruction);
    const builtIn = Object.keys(system).length > 0 ? system : undefined;
    return {
      type: "override_agent",
      label: this.label(flat),
      additional_prompt: replacesPrompt ? "" : text,
      additional_tool_ids: [...listOf(objectOf(node).additional_tool_ids), ...ids],
      entry_behavior:
        objectOf(node).type === "override_agent" && entry === "generate_immediately" ? undefined : entry,
      conversation_config: this.#overrides(flat, {
        built_in_tools: builtIn,
        tools: inline.length > 0 ? [...inline, ...listOf(at(node, `${PROMPT}.tools`))] : undefined,
        ...(replacesPrompt && { prompt: text }),
      }),
    };
  }

  #fill(flat: FlatStep, rows: Parameters<typeof extractionFieldsFrom>[0]): JsonObject[] {
    const { variables } = this.#out;
    const updates = extractionFieldsFrom(rows).map(({ name, type, description, choices }) => ({
      type: "dynamic_variable",
      variable_name: variables.use(name),
      expression: asked(
        type === "number" || type === "boolean" ? type : "text",
        variables.text(description ?? "") || name,
        choices,
      ),
      required: false,
    }));
    return Array.from({ length: Math.ceil(updates.length / MOST_UPDATES) }, (_, index) => ({
      type: "update_state",
      label: this.label(flat),
      updates: updates.slice(index * MOST_UPDATES, (index + 1) * MOST_UPDATES),
    }));
  }

  /** One that reads an earlier update's variable starts a new node, as the order within one is not documented. */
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
      group.updates.push({
        type: "dynamic_variable",
        variable_name: variables.use(variable),
        expression,
        required: true,
      });
    }
    if (groups.length > 1)
      report.approximated(flat.step, "Its updates run in turn, so one that fails does not undo the others.");
    if (flat.transitions.some(({ exit }) => exit === "failed"))
      report.approximated(flat.step, "Its Failed link is left out: an update has no such exit.");
    return groups.map(({ updates }) => ({ type: "update_state", label: this.label(flat), updates }));
  }

  transferRow(from: FlatStep, transition: Transition): JsonObject {
    const { report, variables } = this.#out;
    const { step } = transition.to;
    const { announcement } = readConfig(transferForm, step.config);
    report.rewritten(
      step,
      "It becomes the transfer tool of each step that leads to it, so a failure returns to the agent.",
    );
    if (spoken(announcement))
      report.approximated(step, "The model is asked to say the announcement, and may reword it.");
    if (from.transitions.some(({ type }) => type === "always"))
      report.approximated(
        from.step,
        "It moves on after every reply, which may be before the transfer tool is used.",
      );
    const first = spoken(announcement) ? ` (First tell the caller: ${announcement.text})` : "";
    return { ...transferFields(this.#out, step, true), condition: variables.text(transition.text + first) };
  }

  #transfer(flat: FlatStep): JsonObject[] {
    const { step, transitions } = flat;
    const before = this.#say(flat, readConfig(transferForm, step.config).announcement, {
      wait_for_speech_completion: true,
    });

    if (isPhoneNode(flat))
      return [...before, { type: "phone_number", ...transferFields(this.#out, step, false) }];
    this.#out.report.approximated(
      step,
      `A phone step would hang up on failure, so the model is told to use the transfer tool, and ${transitions.length > 0 ? "judges how it failed" : "carries on from there if it fails"}.`,
    );
    const row = { ...transferFields(this.#out, step, true), condition: "At once." };
    return [...before, this.#talk(flat, TRANSFER_NOW, "generate_immediately", [row])];
  }

  nodesOf(flat: FlatStep, transfers: JsonObject[]): JsonObject[] {
    const { report } = this.#out;
    const { step, listens } = flat;
    const line = readConfig(say.form, step.config).line;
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
        const { greeting } = readConfig(agentForm, step.config);
        const before = flat === this.greeter ? [] : this.#say(flat, greeting);
        return listens
          ? [
              ...before,
              this.#talk(flat, "", spoken(greeting) ? "wait_for_user" : "generate_immediately", transfers),
            ]
          : before;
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
          ...this.#fill(flat, collect),
        ];
      }
      case "extract":
        report.rewritten(step, "It becomes an update that asks the model for each value.");
        return this.#fill(flat, readConfig(extract.form, step.config).variables);
      case "update-state":
        return this.#update(flat);
      case "branch":
        if (!kept(step).node)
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
    if (step.kind === "stand-in" && kept(step).node) return [objectOf(kept(step).node)];
    lacksStep(this.#out, step);
    return [];
  }
}
