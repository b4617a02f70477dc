import { type ExportContext } from "../toolkit/export/context.ts";
import { hasPlaceholder } from "../../expression-lang/index.ts";
import { type JsonObject, unlessEmpty } from "../../utils/json.ts";
import { findStep } from "../../engine/document/lookup.ts";
import type { Step } from "../../engine/document/project.ts";
import { stepName } from "../../engine/kinds/catalog.ts";
import { readConfig } from "../../engine/kinds/config.ts";
import type { Line } from "../../engine/kinds/field.ts";
import { agentForm } from "../../nodes/agent/form.ts";
import { conversation } from "../../nodes/conversation/kind.ts";
import { end } from "../../nodes/end/kind.ts";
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
  spoken,
  type FlatFlow,
  type FlatStep,
  type Transition,
} from "../toolkit/export/flat-flow.ts";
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
  kept: JsonObject;
}

/** Writes the nodes of a FlowConfig, and gathers the places that their functions lead to. */
export class NodeWriter {
  readonly flow: FlatFlow;
  /** The places that a function leads to. Each begins a node. */
  readonly entries = new Set<FlatStep>();
  readonly handlers = new Set<string>();
  readonly globals: Transition[];
  readonly #out: ExportContext;
  readonly #globalNames: string[] = [];
  readonly #resets = new Set<FlatStep>();
  readonly #severalAgents: boolean;

  constructor(out: ExportContext) {
    this.#out = out;
    this.flow = flatten(out.ctx, out.report);
    const { flatSteps } = this.flow;
    this.#severalAgents = new Set(flatSteps.flatMap(({ agent }) => agent ?? [])).size > 1;
    // A from-anywhere step is a global function if every listening step has the same way to it.
    const listening = flatSteps.filter(({ listens }) => listens);
    const counts = new Map<FlatStep, [Transition, number]>();
    for (const transition of listening.flatMap(({ transitions }) => transitions))
      if (transition.fromAnywhere && transition.type === "words")
        counts.set(transition.to, [transition, (counts.get(transition.to)?.[1] ?? 0) + 1]);
    this.globals = [...counts].flatMap(([to, [transition, count]]) =>
      count + Number(to.listens) === listening.length ? [transition] : [],
    );
    for (const from of flatSteps)
      for (const transition of from.transitions)
        if (isHandOff(from, transition.to)) this.#handOff(transition);
  }

  #handOff(transition: Transition): void {
    const carryOver = carryOverOf(transition);
    const { step } = transition.to;
    if (carryOver !== "summary" && carryOver === readConfig(agentForm, step.config).carryOver) {
      if (carryOver === "nothing") this.#resets.add(transition.to);
    } else if (carryOver === "nothing")
      this.#out.report.unsupported(
        step,
        "Set Carry over on the agent itself: Pipecat cannot vary it by destination.",
      );
    else
      this.#out.report.approximated(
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
    const { step, transitions } = flat;
    const { function: entry, field } = sourceInfo(step, PIPECAT);
    if (!entry) {
      const needsCode = ["update-state", "extract", "use-tool", "transfer"].includes(step.kind);
      if (needsCode)
        this.#out.report.unsupported(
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
    const fallback = transitions.find(({ type, exit }) => type === "always" || exit === "default");
    const cases = transitions
      .filter((transition) => transition !== fallback)
      .map(({ exit, to }) => [exit.replace(/^case:/, ""), this.#nodeFor(to)]);
    const otherwise = fallback && this.#nodeFor(fallback.to);
    const table = {
      field: field ?? "outcome",
      cases: Object.fromEntries(cases) as JsonObject,
      default: otherwise,
    };
    return { ...objectOf(entry), name, transition_to: cases.length > 0 ? table : otherwise };
  }

  #function(step: Step, transition: Transition, names: UniqueNames): JsonObject {
    if (sourceInfo(transition.to.step, PIPECAT).function && transition.type === "words") {
      const entry = this.#handler(transition.to);
      if (!names.has(textOf(entry.name))) return { ...entry, name: names.take(textOf(entry.name)) };
    }
    if (transition.type === "rule")
      this.#out.report.unsupported(
        step,
        "Pipecat has no rules in its file. A draft leaves them to the model.",
      );
    if (transition.type === "always")
      this.#out.report.approximated(
        step,
        "The model is asked to move on when no condition holds, and may not.",
      );
    const description =
      transition.type === "always"
        ? "Call this as soon as no other function applies."
        : transition.type === "rule"
          ? `This holds: ${transition.text}`
          : transition.text;
    if (hasPlaceholder(description))
      this.#out.report.approximated(step, "Pipecat does not fill in variables in a condition.");
    const kept = transition.fromAnywhere
      ? { name: sourceInfo(findStep(this.#out.project, transition.exit), PIPECAT).globalName }
      : sourceInfo(transition, PIPECAT);
    const name = names.take(
      textOf(kept.name) ||
        toolName(`go to ${stepName(this.#out.ctx.catalog, transition.to.step)}`).slice(0, 58),
    );
    return { ...kept, name, transition_only: true, description, transition_to: this.#nodeFor(transition.to) };
  }

  globalFunctions(): JsonObject[] {
    const staying = objectsOf(sourceInfo(this.#out.project, PIPECAT).staying);
    const names = new UniqueNames(
      staying.map(({ name }) => textOf(name)),
      "_",
    );
    const all = [
      ...this.globals.map((transition) => this.#function(transition.to.step, transition, names)),
      ...staying,
    ];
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
      this.#out.report.approximated(step, "The model words this and the line before it as one reply.");
    if (task) turn.tasks.push(task);
    turn.responds = true;
  }

  #act(turn: Turn, flat: FlatStep): void {
    const { step, listens } = flat;
    turn.kept = { ...turn.kept, ...sourceInfo(step, PIPECAT) };
    if (step.kind === "say") {
      const { line, uninterrupted } = readConfig(say.form, step.config);
      this.#speak(turn, step, line);
      if (uninterrupted) this.#out.report.approximated(step, "The caller can talk over it.");
    } else if (step.kind === "end") {
      const { line } = readConfig(end.form, step.config);
      const isFixed = line.mode === "fixed" && spoken(line);
      if (!isFixed) this.#speak(turn, step, line);
      (turn.responds ? turn.after : turn.before).push({
        type: "end_conversation",
        text: isFixed ? this.#out.variables.text(line.text) : undefined,
      });
    } else if (step.kind === "agent") {
      const { greeting, voice, languages, interruptible } = readConfig(agentForm, step.config);
      this.#speak(turn, step, greeting);
      if (listens && !spoken(greeting)) this.#instruct(turn, step, "Open the conversation, or carry it on.");
      if (voice || languages.length > 0 || !interruptible)
        this.#out.report.approximated(
          step,
          "Voice, languages and interruptions belong to your pipeline, and are left out.",
        );
    } else if (step.kind === "conversation") {
      const { instruction, opening, collect } = readConfig(conversation.form, step.config);
      this.#speak(turn, step, { mode: "fixed", text: opening });
      if (opening.trim() === "") this.#instruct(turn, step, this.#out.variables.text(instruction));
      else if (instruction) turn.tasks.push(this.#out.variables.text(instruction));
      if (collect.length > 0)
        this.#out.report.unsupported(step, "Collecting variables needs a Python function.");
    }
  }

  #functionsAt(flat: FlatStep, turn: Turn): JsonObject[] {
    const { step, transitions, listens } = flat;
    const staying = objectsOf(turn.kept.staying);
    const names = new UniqueNames([...this.#globalNames, ...staying.map(({ name }) => textOf(name))], "_");
    if (!SPEAKING_KINDS.has(step.kind) && step.kind !== "branch") {
      const entry = this.#handler(flat);
      const name = names.take(textOf(entry.name));
      this.handlers.add(name);
      if (sourceInfo(step, PIPECAT).function)
        this.#out.report.approximated(
          step,
          "The model is told to call it, as no condition in words leads to it.",
        );
      turn.tasks.push(`Call ${name} now, without saying anything.`);
      turn.responds = true;
      return [{ ...entry, name }];
    }
    const own = transitions.filter(
      (transition) => !transition.fromAnywhere || !this.globals.some(({ to }) => to === transition.to),
    );
    if (!listens && own.length > 0) {
      this.#out.report.approximated(
        step,
        "The model is told to pick the way on at once, and may speak instead.",
      );
      turn.tasks.push("Then call the first function that applies, without waiting for a reply.");
      turn.responds = true;
    }
    const functions = own.map((transition) => this.#function(step, transition, names));
    for (const { owner, tool } of listens ? toolsAt(flat) : []) {
      if (tool.kind !== "end") lacksTool(this.#out, owner, tool);
      else {
        const to: FlatStep = {
          id: `${owner.id}_${tool.id}_hang_up`,
          step: { ...owner, kind: "end", name: "End", config: tool.config, origin: undefined },
          listens: false,
          transitions: [],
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
    const turn: Turn = { before: [], tasks: [], after: [], responds: false, kept: {} };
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
    const role = last.agent && this.#out.variables.text(readConfig(agentForm, last.agent.config).prompt);
    const kept = objectOf(turn.kept.node);
    const messages = turn.tasks.map((content) => ({ role: turn.kept.role ?? "developer", content }));
    return withPassthrough(
      { ...kept, pre_actions: undefined, post_actions: undefined },
      {
        // A role lasts until it is replaced, so an agent with no prompt must still replace the last one's.
        role_message: takesOver
          ? role || (this.#severalAgents ? "You are a helpful assistant." : undefined)
          : undefined,
        task_messages: unlessEmpty(messages) ?? kept.task_messages ?? [],
        pre_actions: unlessEmpty([...objectsOf(kept.pre_actions), ...turn.before]),
        functions: unlessEmpty(functions),
        post_actions: unlessEmpty([...objectsOf(kept.post_actions), ...turn.after]),
        context_strategy: [...run].some((flat) => this.#resets.has(flat)) ? "reset" : undefined,
        respond_immediately: turn.responds ? undefined : false,
      },
    );
  }
}
