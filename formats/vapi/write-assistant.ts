import { type JsonObject, unlessEmpty, withValueAt } from "../../utils/json.ts";
import type { Attachment, Step } from "../../engine/document/project.ts";
import { readConfig } from "../../engine/kinds/config.ts";
import { extract } from "../../nodes/extract/kind.ts";
import { extractionFieldsFrom } from "../../nodes/extract/fields.ts";
import { toolName } from "../../nodes/use-tool/tool-name.ts";
import { sourceInfo } from "../toolkit/source-info.ts";
import { withPassthrough } from "../toolkit/round-trip.ts";
import { at, listOf, objectOf, objectsOf, textOf } from "../../utils/loose-json.ts";
import { lacksTool } from "../toolkit/export/losses.ts";
import {
  carryOverOf,
  type FlatStep,
  onlyHangsUp,
  onlyNext,
  toolsAt,
  type FlatLink,
} from "../toolkit/export/flat-flow.ts";
import { agentConfig, describeTool, lineOf, spoken } from "../toolkit/export/steps.ts";
import { UniqueNames } from "../../utils/unique-names.ts";
import { PLAIN_TOOLS, VAPI } from "./dialect.ts";
import { inlineSteps, sayLine } from "./inline-steps.ts";
import { requestTool } from "./write-request.ts";
import { assistantWords, transferDestination, withMessage, type VapiContext } from "./write-tools.ts";

const CONTEXT_PLANS = { nothing: "none", summary: "userAndAssistantMessages", everything: "all" };

/** How a hand-off names a step that is an assistant, here or elsewhere. */
export type AddressOf = (step: Step) => JsonObject | undefined;

/** Turns one agent, and every step that it goes through, into one assistant. */
export class AssistantWriter {
  readonly #out: VapiContext;
  readonly #agent: Step | undefined;
  readonly #addressOf: AddressOf;
  readonly #tools = new Map<string, JsonObject>();
  readonly #toolNames = new UniqueNames([], "_");
  readonly #transfers = new Map<Step, JsonObject>();
  #hangsUp = false;
  readonly #toolNotes = new Set<string>();
  readonly #toolIds = new Set<string>();
  #keypad = false;

  constructor(out: VapiContext, agent: Step | undefined, addressOf: AddressOf) {
    [this.#out, this.#agent, this.#addressOf] = [out, agent, addressOf];
  }

  /** Follows a link to another assistant, through at most an Extract and a fixed line, which a hand-off tool can do. */
  #handOffBy(link: FlatLink): { last: FlatLink; extracts?: Step; says?: Step } | undefined {
    const onward = (from: FlatLink, kind: string): FlatLink =>
      from.to.step.kind === kind && onlyNext(from.to) ? (from.to.links[0] as FlatLink) : from;
    const afterExtract = onward(link, "extract");
    const isFixed = lineOf(afterExtract.to.step).mode === "fixed";
    const last = isFixed ? onward(afterExtract, "say") : afterExtract;
    if (last.to.step.id === this.#agent?.id || !this.#addressOf(last.to.step)) return undefined;
    return {
      last,
      extracts: afterExtract === link ? undefined : link.to.step,
      says: last === afterExtract ? undefined : afterExtract.to.step,
    };
  }

  #handOff(link: FlatLink): string | undefined {
    const { report, liquid } = this.#out;
    const found = this.#handOffBy(link);
    if (!found) return undefined;
    const { last, extracts, says } = found;
    const target = last.to.step;
    const { destination: passthrough, tool: importedTool, group } = sourceInfo(link, VAPI);
    const carryOver = target.kind === "agent" ? carryOverOf(last) : undefined;
    if (carryOver === "summary")
      report.approximated(target, "Vapi writes no summary, so it is given the conversation instead.");
    if (extracts) report.rewritten(extracts, "The hand-off itself collects these variables.");
    if (says) report.rewritten(says, "The hand-off itself says this.");
    const importedPlan = textOf(at(passthrough, "contextEngineeringPlan.type"));
    const plan =
      carryOver === "everything" && passthrough && importedPlan !== "none"
        ? undefined
        : carryOver && CONTEXT_PLANS[carryOver];
    const properties = extractionFieldsFrom(readConfig(extract.form, extracts?.config ?? {}).variables).map(
      ({ name, type, description, choices }) => [
        this.#out.variables.nameOf(name),
        { type: type === "text" ? "string" : type, description: liquid(description ?? ""), enum: choices },
      ],
    );
    const destination = withPassthrough(passthrough, {
      ...this.#addressOf(target),
      description: liquid(link.type === "words" ? link.text : `The steps of the call lead to ${target.name}`),
      contextEngineeringPlan: plan && { type: plan },
      variableExtractionPlan: extracts && {
        schema: { type: "object", properties: Object.fromEntries(properties) as JsonObject },
      },
    });
    // Destinations that shared a named tool still do, since a prompt may call it by that name.
    const importedName = textOf(at(importedTool, "function.name"));
    const key = importedName ? `hand-off ${textOf(group)}` : JSON.stringify([destination, says?.id]);
    const earlier = this.#tools.get(key);
    const name =
      textOf(at(earlier, "function.name")) ||
      this.#toolNames.take(importedName || toolName(`handoff to ${target.name}`).slice(0, 58));
    const destinations = [...(importedName ? listOf(earlier?.destinations) : []), destination];
    const said = says ? liquid(lineOf(says).text) : "";
    this.#tools.set(
      key,
      withMessage(objectOf(importedTool), { type: "handoff", function: { name }, destinations }, said),
    );
    return `call ${name}`;
  }

  /** The source info of the agent's own transfer tool. */
  #transferTool(): JsonObject {
    const tool = this.#agent?.tools?.find(({ kind }) => kind === "transfer-tool");
    return sourceInfo(tool, VAPI);
  }

  #transfer(flat: FlatStep, when: string): string {
    const destination = this.#transfers.get(flat.step) ?? transferDestination(this.#out, flat, when);
    this.#transfers.set(flat.step, destination);
    return `call ${textOf(this.#transferTool().name) || "transferCall"} with ${textOf(destination.number ?? destination.sipUri)}`;
  }

  #actionFor(link: FlatLink): string | undefined {
    const { step } = link.to;
    if (step.kind === "transfer") {
      const action = this.#transfer(link.to, link.type === "words" ? link.text : "");
      return onlyHangsUp(link.to) ? action : undefined;
    }
    if (step.kind !== "end") return this.#handOff(link);
    const line = lineOf(step);
    this.#hangsUp = true;
    this.#out.report.add(
      step,
      spoken(line) ? "approximated" : "rewritten",
      `The prompt says when to call endCall${spoken(line) ? ", and the model may reword the last words" : ""}.`,
    );
    return spoken(line) ? `${sayLine(line)} Then call endCall` : "call endCall";
  }

  #request(owner: Step, tool?: Attachment): string {
    const written = requestTool(this.#out, owner, tool);
    if (!written) return "";
    const key = JSON.stringify(written);
    const path = written.type === "function" ? "function.name" : "name";
    const name = textOf(at(this.#tools.get(key), path)) || this.#toolNames.take(textOf(at(written, path)));
    this.#tools.set(key, withValueAt(written, path.split("."), name));
    return `Call ${name}.`;
  }

  #attach(owner: Step, tool: Attachment): void {
    const { report, liquid } = this.#out;
    const type = [...PLAIN_TOOLS].find(([, kind]) => kind === tool.kind)?.[0];
    if (owner.id !== this.#agent?.id)
      report.approximated(owner, "Its tools are offered at the agent's other steps too.");
    if (type) {
      const { mode, text } = objectOf(
        tool.config.action === "message" ? tool.config.message : tool.config.line,
      );
      if (mode === "prompt" && text)
        report.approximated(owner, `The ${type} tool says only exact words, so it says none.`);
      const said = mode === "fixed" && text ? textOf(text) : (tool.sayWhileRunning ?? "");
      this.#tools.set(type, withMessage(sourceInfo(tool, VAPI), { type }, liquid(said)));
      if (describeTool(tool)) this.#toolNotes.add(`About the ${type} tool: ${describeTool(tool)}`);
    } else if (tool.kind === "use-tool") this.#request(owner, tool);
    else if (tool.kind === "keypad") {
      this.#keypad = true;
      report.approximated(
        owner,
        "Keypad digits arrive as a message at any time, with no tool to ask for them.",
      );
    } else if (tool.kind === "current-time")
      report.approximated(
        owner,
        "The agent is told the time when it takes the call, with no tool to read it again.",
      );
    else if (tool.kind !== "switch-language") lacksTool(this.#out, owner, tool);
  }

  #taskFor(flat: FlatStep): string | undefined {
    const { step } = flat;
    const info = sourceInfo(step, VAPI);
    for (const { owner, tool } of flat.listens ? toolsAt(flat) : []) this.#attach(owner, tool);
    for (const tool of objectsOf(info.tools)) this.#tools.set(JSON.stringify(tool), tool);
    for (const id of listOf(info.toolIds)) this.#toolIds.add(textOf(id));
    for (const key of Object.keys(objectOf(info.settings)))
      this.#out.report.approximated(step, `An assistant has one ${key}, so this step's own is not used.`);
    this.#keypad ||= step.kind === "keypad";
    if (step.kind === "transfer") return `Now ${this.#transfer(flat, "")}.`;
    return step.kind === "use-tool" ? this.#request(step) : undefined;
  }

  /** `first` is where the assistant begins: its Agent, or the steps that come before the first one. */
  write(first: FlatStep | undefined, closing: string): JsonObject {
    const { report, liquid } = this.#out;
    const agent = this.#agent;
    const greeter = first?.step.kind === "agent" ? agent : undefined;
    const options = {
      out: this.#out,
      actionFor: (link: FlatLink) => this.#actionFor(link),
      taskFor: (flat: FlatStep) => this.#taskFor(flat),
      isDescribed: (link: FlatLink) =>
        link.type === "words" && (link.to.step.kind === "transfer" || this.#handOffBy(link) !== undefined),
    };
    const steps = inlineSteps(options, first, greeter);
    const { greeting, languages, interruptible } = agentConfig(agent);
    const words = assistantWords(this.#out, agent, greeter && greeting, [
      ...[steps, ...this.#toolNotes].map(liquid),
      closing,
    ]);

    const tools = [...this.#tools.values()];
    if (this.#hangsUp && !this.#tools.has("endCall")) tools.push({ type: "endCall" });
    const { name, rejectionPlan } = this.#transferTool();
    if (this.#transfers.size > 0)
      tools.push({
        type: "transferCall",
        function: name && { name },
        rejectionPlan,
        destinations: [...this.#transfers.values()],
      });
    const addresses = [...this.#transfers.values()].map(({ number, sipUri }) => number ?? sipUri);
    for (const [index, step] of [...this.#transfers.keys()].entries())
      if (addresses.indexOf(addresses[index]) !== index)
        report.approximated(
          step,
          "Vapi tells destinations apart by number, and another transfer of this agent has the same one.",
        );
    if (agent && !interruptible) report.approximated(agent, "The caller can talk over it.");
    if (agent && languages.length > 1)
      report.approximated(
        agent,
        "The transcriber follows the caller's language, with no list of allowed ones.",
      );
    // Deepgram knows only a few regional codes.
    const language = languages.length > 1 ? "multi" : languages[0]?.language.split("-")[0];
    return withPassthrough(words, {
      model: { tools: unlessEmpty(tools), toolIds: unlessEmpty([...this.#toolIds]) },
      transcriber: language
        ? { provider: at(words, "transcriber.provider") ?? "deepgram", language }
        : undefined,
      keypadInputPlan: this.#keypad ? { enabled: true, timeoutSeconds: 3, delimiters: "#" } : undefined,
    });
  }
}
