import type { ExportReport } from "../toolkit/export/report.ts";
import type { ExportContext } from "../toolkit/export/context.ts";
import { hasPlaceholder } from "../../expression-lang/index.ts";
import { type JsonObject, unlessEmpty } from "../../utils/json.ts";
import { findStep } from "../../engine/document/lookup.ts";
import type { Step } from "../../engine/document/project.ts";
import { stepName } from "../../engine/kinds/catalog.ts";
import { readConfig } from "../../engine/kinds/config.ts";
import type { Line } from "../../engine/kinds/field.ts";
import { conversation } from "../../nodes/conversation/kind.ts";
import { say } from "../../nodes/say/kind.ts";
import { toolName } from "../../nodes/use-tool/tool-name.ts";
import { sourceInfo } from "../toolkit/source-info.ts";
import { withPassthrough } from "../toolkit/round-trip.ts";
import { objectOf, objectsOf, textOf } from "../../utils/loose-json.ts";
import { flatten } from "../toolkit/export/flatten.ts";
import { lacksBriefing, lacksStep, lacksTool } from "../toolkit/export/losses.ts";
import {
  carryOverOf,
  toolsAt,
  isHandOff,
  onlyNext,
  type FlatFlow,
  type FlatStep,
  type FlatLink,
} from "../toolkit/export/flat-flow.ts";
import { agentConfig, lineOf, spoken } from "../toolkit/export/steps.ts";
import { UniqueNames } from "../../utils/unique-names.ts";
import { PIPECAT } from "./dialect.ts";

const SPEAKING_KINDS = new Set(["start", "agent", "conversation", "say", "end"]);
/** Steps that do not wait are merged into one node, up to this many. */
const LONGEST_RUN = 50;

/** What a node says and does, in the order that Pipecat runs it. */
interface Turn {
  before: JsonObject[];
  tasks: string[];
  after: JsonObject[];
  responds: boolean;
  info: JsonObject;
}

/** Writes the nodes of a FlowConfig, and gathers the flat steps that their functions lead to. */
export class NodeWriter {
  readonly flow: FlatFlow;
  /** The flat steps that a function leads to. Each begins a node. */
  readonly entries = new Set<FlatStep>();
  readonly handlers = new Set<string>();
  readonly globals: FlatLink[];
  readonly #out: ExportContext;
  readonly #report: ExportReport;
  readonly #globalNames: string[] = [];
  readonly #resets = new Set<FlatStep>();
  readonly #severalAgents: boolean;

  constructor(out: ExportContext) {
    [this.#out, this.#report] = [out, out.report];
    this.flow = flatten(out.ctx, out.report);
    const { flatSteps } = this.flow;
    this.#severalAgents = new Set(flatSteps.flatMap(({ agent }) => agent ?? [])).size > 1;
    // A from-anywhere step is a global function if every listening step has the same link to it.
    const listening = flatSteps.filter(({ listens }) => listens);
    const counts = new Map<FlatStep, [FlatLink, number]>();
    for (const link of listening.flatMap(({ links }) => links))
      if (link.fromAnywhere && link.type === "words")
        counts.set(link.to, [link, (counts.get(link.to)?.[1] ?? 0) + 1]);
    this.globals = [...counts].flatMap(([to, [link, count]]) =>
      count + Number(to.listens) === listening.length ? [link] : [],
    );
    for (const from of flatSteps)
      for (const link of from.links) if (isHandOff(from, link.to)) this.#handOff(link);
  }

  #handOff(link: FlatLink): void {
    const carryOver = carryOverOf(link);
    const { step } = link.to;
    if (carryOver !== "summary" && carryOver === agentConfig(step).carryOver) {
      if (carryOver === "nothing") this.#resets.add(link.to);
    } else if (carryOver === "nothing")
      this.#report.unsupported(
        step,
        "Set Carry over on the agent itself: Pipecat cannot vary it by destination.",
      );
    else
      this.#report.approximated(
        step,
        "It gets the whole conversation or none, as its own Carry over says, and never a summary.",
      );
  }

  #nodeFor(flat: FlatStep): string {
    this.entries.add(flat);
    return flat.id;
  }

  /** A step that only Python can do becomes a function whose result picks the next node. */
  #handler(flat: FlatStep): JsonObject {
    const { step, links } = flat;
    const { function: entry, field } = sourceInfo(step, PIPECAT);
    if (!entry) {
      const needsCode = ["update-state", "extract", "use-tool", "transfer"].includes(step.kind);
      if (needsCode)
        this.#report.unsupported(
          step,
          "Pipecat does this only in Python. A draft names a function for you to write.",
        );
      else lacksStep(this.#out, step);
      lacksBriefing(this.#out, step);
    }
    const name =
      textOf(objectOf(entry).name) ||
      toolName(stepName(this.#out.ctx.catalog, step)).replaceAll("-", "_").toLowerCase();
    this.handlers.add(name);
    const fallback = links.find(({ type, exit }) => type === "always" || exit === "default");
    const cases = links
      .filter((link) => link !== fallback)
      .map(({ exit, to }) => [exit.replace(/^case:/, ""), this.#nodeFor(to)]);
    const otherwise = fallback && this.#nodeFor(fallback.to);
    const table = {
      field: field ?? "outcome",
      cases: Object.fromEntries(cases) as JsonObject,
      default: otherwise,
    };
    return { ...objectOf(entry), name, transition_to: cases.length > 0 ? table : otherwise };
  }

  #function(step: Step, link: FlatLink, names: UniqueNames): JsonObject {
    if (sourceInfo(link.to.step, PIPECAT).function && link.type === "words") {
      const entry = this.#handler(link.to);
      if (!names.has(textOf(entry.name))) return { ...entry, name: names.take(textOf(entry.name)) };
    }
    if (link.type === "rule")
      this.#report.unsupported(step, "Pipecat has no rules in its file. A draft leaves them to the model.");
    if (link.type === "always")
      this.#report.approximated(step, "The model is asked to move on when no condition holds, and may not.");
    const description =
      link.type === "always"
        ? "Call this as soon as no other function applies."
        : link.type === "rule"
          ? `This holds: ${link.text}`
          : link.text;
    if (hasPlaceholder(description))
      this.#report.approximated(step, "Pipecat does not fill in variables in a condition.");
    const info = link.fromAnywhere
      ? { name: sourceInfo(findStep(this.#out.project, link.exit), PIPECAT).globalName }
      : sourceInfo(link, PIPECAT);
    const name = names.take(
      textOf(info.name) || toolName(`go to ${stepName(this.#out.ctx.catalog, link.to.step)}`).slice(0, 58),
    );
    return { ...info, name, transition_only: true, description, transition_to: this.#nodeFor(link.to) };
  }

  globalFunctions(): JsonObject[] {
    const staying = objectsOf(sourceInfo(this.#out.project, PIPECAT).staying);
    const names = new UniqueNames(
      staying.map(({ name }) => textOf(name)),
      "_",
    );
    const all = [...this.globals.map((link) => this.#function(link.to.step, link, names)), ...staying];
    this.#globalNames.push(...all.map(({ name }) => textOf(name)));
    return all;
  }

  #speak(turn: Turn, step: Step, line: Line): void {
    if (!spoken(line)) return;
    const text = this.#out.variables.text(line.text);
    if (line.mode === "fixed") (turn.responds ? turn.after : turn.before).push({ type: "tts_say", text });
    else this.#instruct(turn, step, text);
  }

  #instruct(turn: Turn, step: Step, task: string): void {
    if (turn.responds)
      this.#report.approximated(step, "The model words this and the line before it as one reply.");
    if (task) turn.tasks.push(task);
    turn.responds = true;
  }

  #act(turn: Turn, flat: FlatStep): void {
    const { step, listens } = flat;
    turn.info = { ...turn.info, ...sourceInfo(step, PIPECAT) };
    if (step.kind === "say") {
      const { line, uninterrupted } = readConfig(say.form, step.config);
      this.#speak(turn, step, line);
      if (uninterrupted) this.#report.approximated(step, "The caller can talk over it.");
    } else if (step.kind === "end") {
      const line = lineOf(step);
      const isFixed = line.mode === "fixed" && spoken(line);
      if (!isFixed) this.#speak(turn, step, line);
      (turn.responds ? turn.after : turn.before).push({
        type: "end_conversation",
        text: isFixed ? this.#out.variables.text(line.text) : undefined,
      });
    } else if (step.kind === "agent") {
      const { greeting, voice, languages, interruptible } = agentConfig(step);
      this.#speak(turn, step, greeting);
      if (listens && !spoken(greeting)) this.#instruct(turn, step, "Open the conversation, or carry it on.");
      if (voice || languages.length > 0 || !interruptible)
        this.#report.approximated(
          step,
          "Voice, languages and interruptions belong to your pipeline, and are left out.",
        );
    } else if (step.kind === "conversation") {
      const { instruction, opening, collect } = readConfig(conversation.form, step.config);
      this.#speak(turn, step, { mode: "fixed", text: opening });
      if (opening.trim() === "") this.#instruct(turn, step, this.#out.variables.text(instruction));
      else if (instruction) turn.tasks.push(this.#out.variables.text(instruction));
      if (collect.length > 0) this.#report.unsupported(step, "Collecting variables needs a Python function.");
    }
  }

  #functionsAt(flat: FlatStep, turn: Turn): JsonObject[] {
    const { step, links, listens } = flat;
    const staying = objectsOf(turn.info.staying);
    const names = new UniqueNames([...this.#globalNames, ...staying.map(({ name }) => textOf(name))], "_");
    if (!SPEAKING_KINDS.has(step.kind) && step.kind !== "branch") {
      const entry = this.#handler(flat);
      const name = names.take(textOf(entry.name));
      this.handlers.add(name);
      if (sourceInfo(step, PIPECAT).function)
        this.#report.approximated(
          step,
          "The model is told to call it, as no condition in words leads to it.",
        );
      turn.tasks.push(`Call ${name} now, without saying anything.`);
      turn.responds = true;
      return [{ ...entry, name }];
    }
    const own = links.filter((link) => !link.fromAnywhere || !this.globals.some(({ to }) => to === link.to));
    if (!listens && own.length > 0) {
      this.#report.approximated(step, "The model is told to pick the way on at once, and may speak instead.");
      turn.tasks.push("Then call the first function that applies, without waiting for a reply.");
      turn.responds = true;
    }
    const functions = own.map((link) => this.#function(step, link, names));
    for (const { owner, tool } of listens ? toolsAt(flat) : []) {
      if (tool.kind !== "end") lacksTool(this.#out, owner, tool);
      else {
        const to: FlatStep = {
          id: `${owner.id}_${tool.id}_hang_up`,
          step: { ...owner, kind: "end", name: "End", config: tool.config, origin: undefined },
          listens: false,
          links: [],
        };
        const text = tool.description || "The conversation is finished.";
        functions.push(
          this.#function(
            owner,
            { exit: tool.id, type: "words", text: `${text} ${tool.whenToUse ?? ""}`.trim(), label: "", to },
            names,
          ),
        );
      }
    }
    return [...functions, ...staying];
  }

  node(entry: FlatStep): JsonObject {
    const turn: Turn = { before: [], tasks: [], after: [], responds: false, info: {} };
    const run = new Set([entry]);
    let last = entry;
    for (const flat of run) {
      this.#act(turn, (last = flat));
      const passesOn = !flat.listens && (SPEAKING_KINDS.has(flat.step.kind) || flat.step.kind === "branch");
      const next = passesOn && run.size < LONGEST_RUN ? onlyNext(flat) : undefined;
      if (next) run.add(next);
    }
    const functions = this.#functionsAt(last, turn);
    const takesOver = [...run].some(({ step }) => step.kind === "agent");
    const role = last.agent && this.#out.variables.text(agentConfig(last.agent).prompt);
    const passthrough = objectOf(turn.info.node);
    const messages = turn.tasks.map((content) => ({ role: turn.info.role ?? "developer", content }));
    return withPassthrough(
      { ...passthrough, pre_actions: undefined, post_actions: undefined },
      {
        // A role lasts until it is replaced, so an agent with no prompt must still replace the last one's.
        role_message: takesOver
          ? role || (this.#severalAgents ? "You are a helpful assistant." : undefined)
          : undefined,
        task_messages: unlessEmpty(messages) ?? passthrough.task_messages ?? [],
        pre_actions: unlessEmpty([...objectsOf(passthrough.pre_actions), ...turn.before]),
        functions: unlessEmpty(functions),
        post_actions: unlessEmpty([...objectsOf(passthrough.post_actions), ...turn.after]),
        context_strategy: [...run].some((flat) => this.#resets.has(flat)) ? "reset" : undefined,
        respond_immediately: turn.responds ? undefined : false,
      },
    );
  }
}
