import { describe, expect, test } from "vitest";
import { problemsOf, ScriptedCall, SETUP } from "./scripted-call.testing.ts";
import { toolOutcome } from "./tool-call.testing.ts";
import { readdirSync, readFileSync } from "node:fs";
import { drawFlow, spotsOf } from "../engine/diagram/diagram.ts";
import { overlaps } from "../engine/diagram/geometry.ts";
import { createProject } from "../engine/document/project.ts";
import { saveProject } from "../engine/document/save.ts";
import { configOf } from "../engine/kinds/catalog.ts";
import { graphOf } from "../engine/kinds/graph.ts";
import { agentOf, channelOf } from "../engine/kinds/traits.ts";
import { parametersOf, sampleArguments } from "../engine/kinds/tool-arguments.ts";
import { startingFacts } from "../engine/machine/begin.ts";
import { hasOwnSteps, offeredTools } from "../engine/kinds/offered-tools.ts";
import { catalog } from "./index.ts";

const examples = readdirSync("public/examples").map((file) => {
  const text = readFileSync(`public/examples/${file}`, "utf8");
  return { file, text, ctx: { catalog, project: createProject(JSON.parse(text)) } };
});
const SETUPS = [
  { channel: "phone", direction: "inbound" },
  { channel: "phone", direction: "outbound" },
  { channel: "chat", direction: "inbound" },
];

/** The steps that a call on this channel can come to, and that work there. */
function stepsOn(ctx, channel) {
  const { start, anywhere, vertices } = graphOf(ctx);
  const works = (at) =>
    at &&
    (channelOf(ctx, at) ?? channel) === channel &&
    (agentOf(ctx, at)?.channels.includes(channel) ?? true);
  const found = new Set([start, ...anywhere]);
  for (const { id } of found) {
    const { links, callee, briefing } = vertices.get(id);
    for (const next of [...links.map(({ to }) => to), callee, briefing]) if (works(next)) found.add(next);
  }
  return [...found];
}

function callAt(ctx, { id }, setup) {
  return new ScriptedCall(ctx, {
    ...setup,
    startAt: id,
    knownCaller: true,
    callerNumber: "+14155550101",
    variables: { mobile: "+14155550102" },
  });
}

/** Every tool that an agent is offered in the examples, with a way to start a call at it. */
const offers = examples.flatMap(({ ctx }) =>
  SETUPS.flatMap((setup) =>
    stepsOn(ctx, setup.channel).flatMap((at) => {
      const agent = agentOf(ctx, at);
      if (!agent) return [];
      const facts = startingFacts(ctx, { ...SETUP, ...setup, knownCaller: true });
      const { offered } = offeredTools(ctx, { ...setup, agent, facts, throughFlow: true });
      return offered.map((offer) => ({ ...offer, ...setup, agent, start: () => callAt(ctx, at, setup) }));
    }),
  ),
);

describe.each(examples)("$file", ({ text, ctx }) => {
  test("has a name, a description and no problems", () => {
    expect([ctx.project.name, ctx.project.description]).toEqual([
      expect.stringMatching(/\w/),
      expect.stringMatching(/\.$/),
    ]);
    expect(problemsOf(ctx)).toEqual([]);
  });
  test("is just as Callboard saves it", () => expect(saveProject(ctx.project)).toBe(text));
  test("holds only fictional numbers", () =>
    expect((text.match(/\+\d+/g) ?? []).filter((number) => !/^\+1\d{3}55501\d\d$/.test(number))).toEqual([]));
  test("places every card clear of the others", () => {
    for (const flow of ctx.project.flows) {
      const spots = spotsOf(
        drawFlow(ctx, flow),
        flow.steps.map(({ id }) => id),
      );
      expect(spots).toHaveLength(flow.steps.length);
      expect(spots.filter((a) => spots.some((b) => a !== b && overlaps(a, b)))).toEqual([]);
    }
  });
});

test.each(["phone", "chat"])("between them they use every step and tool that works by %s", (channel) => {
  const { ctx: any } = examples[0];
  const working = [...catalog.kinds.values()].filter(
    (kind) => (kind.channel?.(configOf(kind, { config: {} }), any) ?? channel) === channel,
  );
  const steps = examples.flatMap(({ ctx }) => stepsOn(ctx, channel).map(({ kind }) => kind));
  const tools = offers.filter((offer) => offer.channel === channel).map(({ kind }) => kind);
  // Recognizing a caller gives the agent nothing to call, so it shows in the prompt instead.
  if (
    offers.some(
      (offer) => offer.channel === channel && offer.start().view.system.includes("matches a contact"),
    )
  )
    tools.push("recognize-callers");
  expect(
    working
      .filter((kind) => kind.step && !kind.step.unlisted && !steps.includes(kind.kind))
      .map(({ kind }) => kind),
  ).toEqual([]);
  expect(working.filter((kind) => kind.tool && !tools.includes(kind.kind)).map(({ kind }) => kind)).toEqual(
    [],
  );
});

test("they have a transfer of each type, and a transfer agent of each sort", () => {
  const all = examples.flatMap(({ ctx }) =>
    stepsOn(ctx, "phone").map((at) => ({ at, agent: agentOf(ctx, at) })),
  );
  expect(
    new Set(all.flatMap(({ at }) => (at.kind === "transfer" ? [at.config.mode ?? "cold"] : []))),
  ).toEqual(new Set(["cold", "warm", "agentic"]));
  expect(new Set(all.flatMap(({ at, agent }) => (agent?.isTransferAgent ? [hasOwnSteps(at)] : [])))).toEqual(
    new Set([true, false]),
  );
});

const usable = offers.filter(({ agent }) => !agent.isTransferAgent);

test("each tool accepts its own examples, and tells the agent of every outcome without ending the call", () => {
  for (const offer of usable) {
    for (const args of offer.examples ?? [sampleArguments(offer)]) {
      const used = () => offer.start().useTool(offer.name, args);
      expect(toolOutcome(used()), offer.name).not.toBe("refused");
      const { request } = used();
      for (const { id } of request?.type === "outside" && request.service !== "dial" ? request.outcomes : [])
        expect(used().outcome(id), `${offer.name} ${id}`).toMatchObject({
          result: expect.stringMatching(/\w/),
          endings: [],
        });
    }
  }
});

test("wrong arguments never end the call", () => {
  for (const offer of usable.filter((other) => parametersOf(other).length > 0)) {
    for (const wrong of [null, "", "?", -1.5, true, [[]], { a: {} }]) {
      const args = Object.fromEntries(parametersOf(offer).map(({ name }) => [name, wrong]));
      expect(offer.start().useTool(offer.name, args).endings, offer.name).toEqual([]);
    }
  }
});

test("the dental line puts a patient through while it is open, and takes a message when it is not", () => {
  const { ctx } = examples.find(({ file }) => file.startsWith("dental-line"));
  const identified = (startedAt) => new ScriptedCall(ctx, { startedAt }).choose("explained").press("007123");
  expect(identified("2026-03-03T15:00:00Z").outcome("answered").choose("accepts").endings).toEqual([
    "1:transfer_bridged",
    "0:call_transfer",
  ]);
  expect(identified("2026-03-08T15:00:00Z").step).toBe("message");
});
