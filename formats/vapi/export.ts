import { agentConfig } from "../toolkit/export/steps.ts";
import type { ExportContext } from "../toolkit/export/context.ts";
import { runtimeExporter } from "../toolkit/export/exporter.ts";
import type { JsonObject } from "../../utils/json.ts";
import { allSteps, linkedStep } from "../../engine/document/lookup.ts";
import type { Project, Step } from "../../engine/document/project.ts";
import { silenceRule } from "../../engine/document/silence-rule.ts";
import { cutText } from "../../utils/text.ts";
import { sourceInfo, settingsAsImported } from "../toolkit/source-info.ts";
import { withPassthrough } from "../toolkit/round-trip.ts";
import { at, clamp, objectOf, objectsOf } from "../../utils/loose-json.ts";
import { jsonFile, type Written } from "../format.ts";
import { flatten } from "../toolkit/export/flatten.ts";
import { reportFlatFlowLosses, reportUnsetVariables } from "../toolkit/export/losses.ts";
import { onlyNext, type FlatStep } from "../toolkit/export/flat-flow.ts";
import { ExportReport } from "../toolkit/export/report.ts";
import { UniqueNames } from "../../utils/unique-names.ts";
import { LONGEST_NAME, VAPI } from "./dialect.ts";
import { AssistantWriter, type AddressOf } from "./write-assistant.ts";

const SILENCE = "customer.speech.timeout";

/** The silence rule and the longest call, for every member. */
function timers(project: Project): JsonObject {
  const { settings } = project;
  const others = objectsOf(at(sourceInfo(project, VAPI), "squad.membersOverrides.hooks")).filter(
    ({ on }) => on !== SILENCE,
  );
  const { remindAfterSeconds, reminders, giveUpAfterSeconds } = silenceRule(settings);
  const afterSilence = (seconds: number, action: JsonObject): JsonObject => ({
    on: SILENCE,
    options: {
      timeoutSeconds: clamp(seconds, 1, 1000),
      triggerMaxCount: 1,
      triggerResetMode: "onUserSpeech",
    },
    do: [action],
  });
  const remind = { type: "say", prompt: "Ask whether they are still there." };
  return {
    maxDurationSeconds: clamp(settings.longestCallSeconds, 10, 43_200),
    hooks: [
      ...others,
      ...Array.from({ length: clamp(reminders, 0, 10) }, (_, index) =>
        afterSilence(remindAfterSeconds * (index + 1), remind),
      ),
      afterSilence(remindAfterSeconds * reminders + giveUpAfterSeconds, {
        type: "tool",
        tool: { type: "endCall" },
      }),
    ],
  };
}

/** A member that is only an id is exported as imported, but its hand-offs follow the links on the canvas. */
function memberById(project: Project, step: Step, addressOf: AddressOf, report: ExportReport): JsonObject {
  const member = objectOf(sourceInfo(step, VAPI).member);
  const assistantDestinations = objectsOf(member.assistantDestinations).flatMap((destination, index) => {
    const target = linkedStep(project, step, `to-${index + 1}`);
    const address = target && addressOf(target);
    if (target && !address)
      report.unsupported(
        step,
        "An assistant that is not in this project can lead only to another assistant. Add its file.",
      );
    return address
      ? [{ ...destination, ...(address.assistantName && { assistantName: address.assistantName }) }]
      : [];
  });
  return member.assistantDestinations ? { ...member, assistantDestinations } : member;
}

function write(shared: ExportContext): Omit<Written, "report"> {
  const { ctx, project, report, variables } = shared;
  // Text from Vapi may hold Liquid on purpose. Any other text must stay text.
  const liquid = (text: string): string =>
    project.origin?.[VAPI.id] ? variables.text(text) : variables.text(text).replaceAll("{%", "{ %");
  const out = { ...shared, liquid };
  const flow = flatten(ctx, report, { resumes: true });

  const isMember = ({ step }: FlatStep): boolean =>
    step.kind === "agent" || sourceInfo(step, VAPI).member !== undefined;
  // The first member answers, and the others are in the project's order.
  const [firstMember, ...later] = flow.flatSteps.filter(isMember);
  const order = new Map(allSteps(project).map(({ id }, index) => [id, index]));
  later.sort((a, b) => (order.get(a.step.id) ?? 0) - (order.get(b.step.id) ?? 0));
  const members = new Map<string, FlatStep>();
  for (const flat of firstMember ? [firstMember, ...later] : [])
    if (!members.has(flat.step.id)) members.set(flat.step.id, flat);
  const taken = new UniqueNames([], " ");
  const names = new Map(
    [...members].map(([id, { step }]) => {
      const name = cutText(step.name.trim(), LONGEST_NAME);
      return [id, taken.take((taken.has(name) ? cutText(name, LONGEST_NAME - 6) : name) || "Agent")];
    }),
  );
  const addressOf: AddressOf = (step) => {
    const { member, elsewhere } = sourceInfo(step, VAPI);
    if (step.kind === "agent") return { type: "assistant", assistantName: names.get(step.id) };
    if (member) return { type: "assistant", assistantId: objectOf(member).assistantId };
    return elsewhere ? objectOf(elsewhere) : undefined;
  };

  const asImported = settingsAsImported(project, VAPI);
  const opening = flow.first && onlyNext(flow.first);
  const written = (members.size > 0 ? [...members.values()] : [undefined]).map((flat, index) => {
    if (flat && flat.step.kind !== "agent") return memberById(project, flat.step, addressOf, report);
    const agent = flat?.agent;
    const zone = agentConfig(agent).timezone || (asImported ? "" : project.settings.timezone);
    const clock = /^[\w/+-]+$/.test(zone)
      ? `It is now {{"now" | date: "%A, %B %d, %Y, %H:%M", "${zone}"}} (${zone}).`
      : "";
    // The first member also does whatever comes before the first agent.
    const first = index === 0 && opening !== flat ? (flow.first ?? flat) : flat;
    const assistant = new AssistantWriter(out, agent, addressOf).write(first, clock);
    const waits = index === 0 && flow.first?.step.config.speaksFirst === "caller";
    const { variableValues } = sourceInfo(agent, VAPI);
    return {
      assistant: {
        name: names.get(agent?.id ?? "") ?? "Agent",
        ...assistant,
        ...(waits && { firstMessageMode: "assistant-waits-for-user" }),
      },
      assistantOverrides: variableValues && { variableValues },
    };
  });

  const squad = withPassthrough(sourceInfo(project, VAPI).squad, {
    name: project.name,
    members: written,
    membersOverrides: { ...(!asImported && timers(project)), variableValues: variables.initialValues() },
  });
  const followed = new Set([...members.values(), ...(flow.first ? [flow.first] : [])]);
  for (const { links } of followed) for (const { to } of links) followed.add(to);
  const followedSteps = new Set([...followed].map(({ step }) => step.id));
  for (const { step } of flow.flatSteps) if (!followedSteps.has(step.id)) report.leftOut(step, false);
  const [answerer] = members.values();
  if (flow.first && answerer && answerer.step.kind !== "agent" && answerer !== opening)
    report.unsupported(
      flow.first.step,
      "Steps cannot come before an assistant that is not in this project. Add its file.",
    );
  reportFlatFlowLosses(out, flow);
  reportUnsetVariables(out, flow);
  if (flow.first && !asImported)
    report.rewritten(
      flow.first.step,
      "The silence rule becomes hooks, and the time is added to each prompt.",
    );
  if (flow.first?.step.config.speaksFirst === "caller" && !asImported)
    report.approximated(flow.first.step, "It waits for the caller, and does not begin by itself.");
  const instructions = [
    "Create the squad from the file (POST /squad). An assistant that was not imported from Vapi runs on OpenAI's gpt-4o until you change it.",
  ];
  return { files: [jsonFile("", squad)], instructions };
}

export const vapiExporter = runtimeExporter(VAPI, write);
