import { standsFor } from "../toolkit/import/missing-parts.ts";
import { handOffTo } from "../toolkit/import/destinations.ts";
import { withValueAt, type JsonObject } from "../../utils/json.ts";
import type { CarryOver, Project, Step } from "../../engine/document/project.ts";
import { fail, type Result } from "../../utils/result.ts";
import { ProjectBuilder, fixedLine, tooManySteps } from "../toolkit/import/builder.ts";
import { addSourceInfo, sourceInfo } from "../toolkit/source-info.ts";
import { withPassthrough } from "../toolkit/round-trip.ts";
import { at, without, listOf, objectOf, objectsOf, textOf } from "../../utils/loose-json.ts";
import type { Imported } from "../format.ts";
import { SERVER_FIELDS, VAPI } from "./dialect.ts";
import { extracted, serverOf, systemPrompt, withoutWords } from "./read-parts.ts";
import { noteToolsElsewhere, readTools } from "./read-tools.ts";

const APPENDED = "tools:append";

interface HandOff {
  id: string;
  destination: JsonObject;
  /** The tool that holds it, without its destinations. */
  tool?: JsonObject;
  group?: number;
}

function isHandOffTool({ type, destinations }: JsonObject): boolean {
  const rows = objectsOf(destinations);
  return (
    rows.length > 0 &&
    (type === "handoff" || (type === "transferCall" && rows.every((row) => row.type === "assistant")))
  );
}

function assistantOf(member: JsonObject): JsonObject {
  return withPassthrough(
    member.assistant,
    without(objectOf(member.assistantOverrides), APPENDED, "variableValues"),
  );
}

function toolsOf(member: JsonObject): JsonObject[] {
  return [
    ...objectsOf(at(assistantOf(member), "model.tools")),
    ...objectsOf(objectOf(member.assistantOverrides)[APPENDED]),
  ];
}

function handOffsOf(member: JsonObject): HandOff[] {
  const inTools = toolsOf(member).flatMap((tool, group) =>
    (isHandOffTool(tool) ? objectsOf(tool.destinations) : []).map((destination) => ({
      destination,
      group,
      tool: without(tool, "destinations"),
    })),
  );
  return [...objectsOf(member.assistantDestinations).map((destination) => ({ destination })), ...inTools].map(
    (handOff, index) => ({ ...handOff, id: `to-${index + 1}` }),
  );
}

function carryOverOf({ contextEngineeringPlan }: JsonObject): CarryOver {
  return objectOf(contextEngineeringPlan).type === "none" ? "nothing" : "everything";
}

class SquadReader {
  readonly #builder: ProjectBuilder;
  /** Members, and stand-ins for them, by name and by id. */
  readonly #known = new Map<string, Step>();
  readonly #waiting: [Step, JsonObject][] = [];
  readonly #carryOvers = new Map<Step, CarryOver>();

  constructor(builder: ProjectBuilder) {
    this.#builder = builder;
    for (const step of builder.steps) {
      if (step.kind === "agent" || step.origin?.missing)
        this.know(step, [
          step.name,
          textOf(at(step.origin, "missing.id")),
          textOf(sourceInfo(step, VAPI).id),
        ]);
      if (step.kind === "agent")
        this.#carryOvers.set(step, (step.config.carryOver ?? "summary") as CarryOver);
    }
  }

  know(step: Step, keys: readonly string[]): void {
    for (const key of keys) if (key && !this.#known.has(key)) this.#known.set(key, step);
  }

  #standIn(id: string, info: JsonObject): Step {
    const config = { standsFor: `The assistant ${id}` };
    const step = this.#builder.addImplied(id, "stand-in", `Assistant ${id.slice(0, 40)}`, config, info);
    step.origin = { ...step.origin, missing: { type: "assistant", id, name: id } };
    this.#builder.notes.add(
      "The file names assistants that it does not hold. Each is a stand-in until you add its file.",
    );
    this.know(step, [id]);
    return step;
  }

  /** Turns `step` into the Agent for a member that holds its assistant. */
  fill(step: Step, member: JsonObject): Step {
    const builder = this.#builder;
    const assistant = assistantOf(member);
    const isGenerated = textOf(assistant.firstMessageMode).includes("generated");
    step.kind = "agent";
    step.name = textOf(assistant.name) || "Assistant";
    step.config = {
      prompt: systemPrompt(builder, assistant.model),
      greeting: fixedLine(isGenerated ? "" : builder.template(assistant.firstMessage)),
      voice: textOf(at(assistant, "voice.voiceId")),
      carryOver: "everything",
    };
    const tools = toolsOf(member).filter((tool) => !isHandOffTool(tool));
    const others = readTools(builder, step, tools, serverOf(assistant));
    const variableValues = at(member, "assistantOverrides.variableValues");
    for (const name of Object.keys(objectOf(variableValues))) builder.variables.declareInput(name);
    const id = textOf(assistant.id ?? member.assistantId);
    const passthrough = without(withoutWords(assistant), "model.tools", ...SERVER_FIELDS);
    addSourceInfo(step, VAPI, { id, variableValues, tools: others, assistant: passthrough });
    noteToolsElsewhere(builder, step, others, listOf(at(assistant, "model.toolIds")));
    this.know(step, [step.name, id]);
    this.#waiting.push([step, member]);
    return step;
  }

  member(member: JsonObject): Step {
    const { assistant, assistantId } = member;
    const id = textOf(objectOf(assistant).id ?? objectOf(assistant).name) || "assistant";
    if (assistant) return this.fill(this.#builder.addImplied(id, "agent", ""), member);
    const step = this.#standIn(textOf(assistantId) || "unnamed", { member });
    this.know(step, [textOf(at(member, "assistantOverrides.name"))]);
    this.#waiting.push([step, member]);
    return step;
  }

  #target(destination: JsonObject): Step {
    const { type, assistant, assistantName, assistantId } = destination;
    if (type !== undefined && type !== "assistant") {
      this.#builder.notes.add(
        "A hand-off to another squad, or one that your server decides, is a stand-in that goes back to Vapi as it came.",
      );
      const config = {
        standsFor: `A hand-off of the type “${textOf(type)}”`,
        outcomes: [{ id: "gone", label: "Handed off", leads: "away" }],
      };
      return this.#builder.addImplied("hand-off", "stand-in", "Hand-off", config, { elsewhere: destination });
    }
    const key = textOf(assistantName ?? assistantId ?? objectOf(assistant).name) || "unnamed";
    const known = this.#known.get(key);
    if (known) return known;
    return assistant
      ? this.member({ assistant })
      : this.#standIn(key, { elsewhere: { type: "assistant", assistantName, assistantId } });
  }

  /** The first step of a hand-off: an Extract, a Transfer with a carry-over of its own, or the agent. */
  #routeTo(from: Step, { destination }: HandOff): Step {
    const builder = this.#builder;
    const target = this.#target(destination);
    const carryOver = carryOverOf(destination);
    const announcement = builder.template(destination.message);
    let first = target;
    if (target.kind === "agent" && !this.#carryOvers.has(target)) {
      this.#carryOvers.set(target, carryOver);
      target.config = { ...target.config, carryOver };
    }
    if (target.kind === "agent" && (announcement || this.#carryOvers.get(target) !== carryOver)) {
      const { name, config } = handOffTo(builder, target, carryOver, announcement);
      first = builder.addImplied(`${from.id}-hand-off`, "transfer", name, config);
    }
    const variables = extracted(builder, destination.variableExtractionPlan);
    if (variables.length === 0) return first;
    const extract = builder.addImplied(`${from.id}-extract`, "extract", `Details for ${target.name}`, {
      variables,
    });
    extract.links.otherwise = first.id;
    return extract;
  }

  link(): void {
    for (const [step, member] of this.#waiting) {
      const handOffs = handOffsOf(member);
      const nameOf = ({ destination }: HandOff): string =>
        textOf(destination.assistantName ?? destination.assistantId) || "another assistant";
      if (step.kind === "stand-in") {
        const outcomes = handOffs.map((handOff) => ({
          id: handOff.id,
          label: `Hands off to ${nameOf(handOff)}`,
          leads: "exit",
        }));
        step.config = {
          ...step.config,
          outcomes: [...outcomes, { id: "ends", label: "Finishes the call", leads: "away" }],
        };
        for (const { id, destination } of handOffs) step.links[id] = this.#target(destination).id;
        continue;
      }
      for (const handOff of handOffs) {
        const { id, destination, tool, group } = handOff;
        const text =
          this.#builder.template(destination.description ?? at(tool, "function.description")) ||
          `The caller needs ${nameOf(handOff)}`;
        const rest = without(
          destination,
          "assistant",
          "assistantName",
          "assistantId",
          "description",
          "message",
          "transferMode",
          "variableExtractionPlan.schema",
        );
        const origin = { [VAPI.id]: { destination: rest, tool, group } };
        this.#builder.condition(step, { id, type: "words", text, origin }, this.#routeTo(step, handOff).id);
        if (
          tool?.rejectionPlan ||
          !/^(?:all|none|)$/.test(textOf(at(destination, "contextEngineeringPlan.type")))
        )
          this.#builder.notes.add(
            "Rules that refuse a hand-off, and finer kinds of carry-over, are kept for Vapi. Simulated calls leave them out.",
          );
      }
    }
  }
}

export function readSquad(squad: JsonObject, fileName: string): Result<Imported> {
  const members = objectsOf(squad.members);
  if (members.length !== listOf(squad.members).length)
    return fail("The Vapi file is damaged: each of its members should be an object. Export it again.");
  const refusal = tooManySteps(members.length);
  if (refusal) return refusal;
  const builder = new ProjectBuilder(VAPI, textOf(squad.name) || fileName);
  const opener = assistantOf(members[0] ?? {});
  const speaksFirst = opener.firstMessageMode === "assistant-waits-for-user" ? "caller" : "agent";
  const start = builder.addImplied("start", "start", "Start", { speaksFirst });
  const reader = new SquadReader(builder);
  start.links.next = members.map((member) => reader.member(member))[0]?.id ?? "";
  reader.link();

  // Vapi's own migration guide spells it both ways.
  let membersOverrides = squad.membersOverrides ?? squad.memberOverrides;
  for (const [name, initial] of Object.entries(objectOf(at(membersOverrides, "variableValues")))) {
    builder.variables.declareInput(name, initial);
    if (typeof initial !== "object")
      membersOverrides = withValueAt(membersOverrides, ["variableValues", name], undefined);
  }
  if (Object.keys(objectOf(membersOverrides)).some((key) => key !== "variableValues"))
    builder.notes.add(
      "The settings that the squad lays over every member are kept for Vapi. Simulated calls leave them out.",
    );
  builder.longestCall(objectOf(membersOverrides).maxDurationSeconds ?? opener.maxDurationSeconds, 600);
  return builder.finish({
    squad: { ...without(squad, "name", "members", "memberOverrides", ...SERVER_FIELDS), membersOverrides },
  });
}

/** An assistant's file replaces the stand-ins for its id and for its name. */
export function addAssistant(project: Project, assistant: JsonObject): Result<Imported> {
  const builder = new ProjectBuilder(VAPI, project);
  const keys = [textOf(assistant.id), textOf(assistant.name)].filter(Boolean);
  const standIns = keys.flatMap((id) =>
    builder.steps.filter((step) => standsFor(step, { type: "assistant", id })),
  );
  const [step, ...others] = new Set(standIns);
  if (!step)
    return fail(
      `No stand-in waits for the assistant ${keys.join(", ") || "in this file"}. Its id or name must match one that is listed.`,
    );
  const gone = new Set(others.map(({ id }) => id));
  for (const other of others) builder.steps.splice(builder.steps.indexOf(other), 1);
  for (const { links } of builder.steps)
    for (const [exit, to] of Object.entries(links)) if (gone.has(to)) links[exit] = step.id;

  const { member } = sourceInfo(step, VAPI);
  [step.links, step.origin] = [{}, undefined];
  const reader = new SquadReader(builder);
  reader.fill(step, { ...objectOf(member), assistant });
  reader.link();
  return builder.finish();
}
