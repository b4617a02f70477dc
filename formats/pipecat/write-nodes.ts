import { hasPlaceholder } from "../../expression-lang/index.ts";
import type { Json, JsonObject } from "../../utils/json.ts";
import { findStep } from "../../engine/document/lookup.ts";
import type { Step } from "../../engine/document/project.ts";
import { stepName } from "../../engine/kinds/catalog.ts";
import { readConfig } from "../../engine/kinds/config.ts";
import type { Line } from "../../engine/kinds/field.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { agentForm } from "../../nodes/agent/form.ts";
import { conversation } from "../../nodes/conversation/kind.ts";
import { end } from "../../nodes/end/kind.ts";
import { say } from "../../nodes/say/kind.ts";
import { toolName } from "../../nodes/use-tool/tool-name.ts";
import { keptOn, over } from "../toolkit/kept.ts";
import { objectOf, objectsOf, textOf } from "../../utils/loose-json.ts";
import { flatten } from "../toolkit/flatten.ts";
import { carryOverOf, lacksBriefing, lacksStep, lacksTool, toolsAt } from "../toolkit/losses.ts";
import { Placeholders } from "../toolkit/placeholders.ts";
import { isHandOff, onlyNext, spoken, type FlatFlow, type Place, type Way } from "../toolkit/places.ts";
import { Report } from "../toolkit/report.ts";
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
export class Writer {
  readonly report = new Report("Pipecat");
  readonly words: Placeholders;
  readonly flow: FlatFlow;
  /** The places that a function leads to. Each begins a node. */
  readonly entries = new Set<Place>();
  readonly handlers = new Set<string>();
  readonly globals: Way[];
  readonly #ctx: ProjectContext;
  readonly #globalNames: string[] = [];
  readonly #resets = new Set<Place>();
  readonly #severalAgents: boolean;

  constructor(ctx: ProjectContext) {
    this.#ctx = ctx;
    this.words = new Placeholders(ctx.project, PIPECAT);
    this.flow = flatten(ctx, this.report);
    const { places } = this.flow;
    this.#severalAgents = new Set(places.flatMap(({ agent }) => agent ?? [])).size > 1;
    // A from-anywhere step is a global function if every listening step has the same way to it.
    const listening = places.filter(({ listens }) => listens);
    const counts = new Map<Place, [Way, number]>();
    for (const way of listening.flatMap(({ ways }) => ways))
      if (way.fromAnywhere && way.type === "words")
        counts.set(way.to, [way, (counts.get(way.to)?.[1] ?? 0) + 1]);
    this.globals = [...counts].flatMap(([to, [way, count]]) =>
      count + Number(to.listens) === listening.length ? [way] : [],
    );
    for (const from of places) for (const way of from.ways) if (isHandOff(from, way.to)) this.#handOff(way);
  }

  #handOff(way: Way): void {
    const carryOver = carryOverOf(way);
    const { step } = way.to;
    if (carryOver !== "summary" && carryOver === readConfig(agentForm, step.config).carryOver) {
      if (carryOver === "nothing") this.#resets.add(way.to);
    } else if (carryOver === "nothing")
      this.report.unsupported(
        step,
        "Set Carry over on the agent itself: Pipecat cannot vary it by destination.",
      );
    else
      this.report.approximated(
        step,
        "It gets the whole conversation or none, as its own Carry over says, and never a summary.",
      );
  }

  #nodeFor(place: Place): string {
    this.entries.add(place);
    return place.id;
  }

  /** A step that only Python can do becomes a function whose result picks the next node. */
  #handler(place: Place): JsonObject {
    const { step, ways } = place;
    const { function: entry, field } = keptOn(step, PIPECAT.id);
    if (!entry) {
      const needsCode = ["update-state", "extract", "use-tool", "transfer"].includes(step.kind);
      if (needsCode)
        this.report.unsupported(
          step,
          "Pipecat does this only in Python. A draft names a function for you to write.",
        );
      else lacksStep(this.#ctx, this.report, step);
      lacksBriefing(this.#ctx, this.report, step);
    }
    const name =
      textOf(objectOf(entry).name) ||
      toolName(stepName(this.#ctx.catalog, step)).replaceAll("-", "_").toLowerCase();
    this.handlers.add(name);
    const fallback = ways.find(({ type, exit }) => type === "always" || exit === "default");
    const cases = ways
      .filter((way) => way !== fallback)
      .map(({ exit, to }) => [exit.replace(/^case:/, ""), this.#nodeFor(to)]);
    const otherwise = fallback && this.#nodeFor(fallback.to);
    const table = {
      field: field ?? "outcome",
      cases: Object.fromEntries(cases) as JsonObject,
      default: otherwise,
    };
    return { ...objectOf(entry), name, transition_to: cases.length > 0 ? table : otherwise };
  }

  #function(step: Step, way: Way, names: UniqueNames): JsonObject {
    if (keptOn(way.to.step, PIPECAT.id).function && way.type === "words") {
      const entry = this.#handler(way.to);
      if (!names.has(textOf(entry.name))) return { ...entry, name: names.take(textOf(entry.name)) };
    }
    if (way.type === "rule")
      this.report.unsupported(step, "Pipecat has no rules in its file. A draft leaves them to the model.");
    if (way.type === "always")
      this.report.approximated(step, "The model is asked to move on when no condition holds, and may not.");
    const description =
      way.type === "always"
        ? "Call this as soon as no other function applies."
        : way.type === "rule"
          ? `This holds: ${way.text}`
          : way.text;
    if (hasPlaceholder(description))
      this.report.approximated(step, "Pipecat does not fill in variables in a condition.");
    const kept = way.fromAnywhere
      ? { name: keptOn(findStep(this.#ctx.project, way.exit), PIPECAT.id).globalName }
      : keptOn(way, PIPECAT.id);
    const name = names.take(
      textOf(kept.name) || toolName(`go to ${stepName(this.#ctx.catalog, way.to.step)}`).slice(0, 58),
    );
    return { ...kept, name, transition_only: true, description, transition_to: this.#nodeFor(way.to) };
  }

  globalFunctions(): JsonObject[] {
    const staying = objectsOf(keptOn(this.#ctx.project, PIPECAT.id).staying);
    const names = new UniqueNames(
      staying.map(({ name }) => textOf(name)),
      "_",
    );
    const all = [...this.globals.map((way) => this.#function(way.to.step, way, names)), ...staying];
    this.#globalNames.push(...all.map(({ name }) => textOf(name)));
    return all;
  }

  #speak(turn: Turn, step: Step, line: Line): void {
    if (!spoken(line)) return;
    const text = this.words.text(line.text);
    if (line.mode === "fixed") (turn.responds ? turn.after : turn.before).push({ type: "tts_say", text });
    else this.#instruct(turn, step, text);
  }

  #instruct(turn: Turn, step: Step, task: string): void {
    if (turn.responds)
      this.report.approximated(step, "The model words this and the line before it as one reply.");
    if (task) turn.tasks.push(task);
    turn.responds = true;
  }

  #act(turn: Turn, place: Place): void {
    const { step, listens } = place;
    turn.kept = { ...turn.kept, ...keptOn(step, PIPECAT.id) };
    if (step.kind === "say") {
      const { line, uninterrupted } = readConfig(say.form, step.config);
      this.#speak(turn, step, line);
      if (uninterrupted) this.report.approximated(step, "The caller can talk over it.");
    } else if (step.kind === "end") {
      const { line } = readConfig(end.form, step.config);
      const isFixed = line.mode === "fixed" && spoken(line);
      if (!isFixed) this.#speak(turn, step, line);
      (turn.responds ? turn.after : turn.before).push({
        type: "end_conversation",
        text: isFixed ? this.words.text(line.text) : undefined,
      });
    } else if (step.kind === "agent") {
      const { greeting, voice, languages, interruptible } = readConfig(agentForm, step.config);
      this.#speak(turn, step, greeting);
      if (listens && !spoken(greeting)) this.#instruct(turn, step, "Open the conversation, or carry it on.");
      if (voice || languages.length > 0 || !interruptible)
        this.report.approximated(
          step,
          "Voice, languages and interruptions belong to your pipeline, and are left out.",
        );
    } else if (step.kind === "conversation") {
      const { instruction, opening, collect } = readConfig(conversation.form, step.config);
      this.#speak(turn, step, { mode: "fixed", text: opening });
      if (opening.trim() === "") this.#instruct(turn, step, this.words.text(instruction));
      else if (instruction) turn.tasks.push(this.words.text(instruction));
      if (collect.length > 0) this.report.unsupported(step, "Collecting variables needs a Python function.");
    }
  }

  #functionsAt(place: Place, turn: Turn): JsonObject[] {
    const { step, ways, listens } = place;
    const staying = objectsOf(turn.kept.staying);
    const names = new UniqueNames([...this.#globalNames, ...staying.map(({ name }) => textOf(name))], "_");
    if (!SPEAKING_KINDS.has(step.kind) && step.kind !== "branch") {
      const entry = this.#handler(place);
      const name = names.take(textOf(entry.name));
      this.handlers.add(name);
      if (keptOn(step, PIPECAT.id).function)
        this.report.approximated(step, "The model is told to call it, as no condition in words leads to it.");
      turn.tasks.push(`Call ${name} now, without saying anything.`);
      turn.responds = true;
      return [{ ...entry, name }];
    }
    const own = ways.filter((way) => !way.fromAnywhere || !this.globals.some(({ to }) => to === way.to));
    if (!listens && own.length > 0) {
      this.report.approximated(step, "The model is told to pick the way on at once, and may speak instead.");
      turn.tasks.push("Then call the first function that applies, without waiting for a reply.");
      turn.responds = true;
    }
    const functions = own.map((way) => this.#function(step, way, names));
    for (const { owner, tool } of listens ? toolsAt(place) : []) {
      if (tool.kind !== "end") lacksTool(this.#ctx, this.report, owner, tool);
      else {
        const to: Place = {
          id: `${owner.id}_${tool.id}_hang_up`,
          step: { ...owner, kind: "end", name: "End", config: tool.config, origin: undefined },
          listens: false,
          ways: [],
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

  node(entry: Place): JsonObject {
    const turn: Turn = { before: [], tasks: [], after: [], responds: false, kept: {} };
    const run = new Set([entry]);
    let last = entry;
    for (const place of run) {
      this.#act(turn, (last = place));
      const passesOn =
        !place.listens && (SPEAKING_KINDS.has(place.step.kind) || place.step.kind === "branch");
      const next = passesOn && run.size < LONGEST_RUN ? onlyNext(place) : undefined;
      if (next) run.add(next);
    }
    const functions = this.#functionsAt(last, turn);
    const takesOver = [...run].some(({ step }) => step.kind === "agent");
    const role = last.agent && this.words.text(readConfig(agentForm, last.agent.config).prompt);
    const kept = objectOf(turn.kept.node);
    const list = (items: Json[]): Json[] | undefined => (items.length > 0 ? items : undefined);
    const messages = turn.tasks.map((content) => ({ role: turn.kept.role ?? "developer", content }));
    return over(
      { ...kept, pre_actions: undefined, post_actions: undefined },
      {
        // A role lasts until it is replaced, so an agent with no prompt must still replace the last one's.
        role_message: takesOver
          ? role || (this.#severalAgents ? "You are a helpful assistant." : undefined)
          : undefined,
        task_messages: list(messages) ?? kept.task_messages ?? [],
        pre_actions: list([...objectsOf(kept.pre_actions), ...turn.before]),
        functions: list(functions),
        post_actions: list([...objectsOf(kept.post_actions), ...turn.after]),
        context_strategy: [...run].some((place) => this.#resets.has(place)) ? "reset" : undefined,
        respond_immediately: turn.responds ? undefined : false,
      },
    );
  }
}
