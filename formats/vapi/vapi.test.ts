import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { allSteps, findStep } from "../../engine/document/lookup.ts";
import { catalog } from "../../nodes/index.ts";
import { fixed, problemsOf, contextOf, step, words } from "../../nodes/scripted-call.testing.ts";
import { missingParts } from "../format.ts";
import { drafted, EXAMPLES, FIXTURES, PUBLISHED, contextAt, contextFrom } from "../samples.testing.ts";
import { addReferencedFile } from "../open.ts";

const SQUAD = "formats/vapi/squad.fixture.json";

test("exports type-check against Vapi's SDK", async () => {
  const lines = ['import type { Vapi } from "@vapi-ai/server-sdk";'];
  // What a published Vapi file holds beyond the SDK's types goes back as it came, so those are left out.
  for (const path of [...FIXTURES, ...EXAMPLES, ...PUBLISHED.filter((name) => !name.includes("/vapi-"))]) {
    const { json } = await drafted(await contextAt(path), "vapi");
    // Vapi documents a transfer assistant and a header's value, but its types have neither.
    const squad = JSON.stringify(json, (key, value) => {
      if (key === "headers")
        return JSON.parse(JSON.stringify(value, (inner, held) => (inner === "value" ? undefined : held)));
      if (key !== "transferAssistant") return value;
      lines.push(`(${JSON.stringify(value)}) satisfies Vapi.TransferAssistant;`);
      return undefined;
    });
    lines.push(`(${squad}) satisfies Vapi.CreateSquadDto; // ${path}`);
  }
  lines.push("// @ts-expect-error", "({ members: [{ asistant: {} }] }) satisfies Vapi.CreateSquadDto;");
  const folder = mkdtempSync(join(tmpdir(), "callboard-vapi-"));
  try {
    symlinkSync(resolve("node_modules"), join(folder, "node_modules"), "junction");
    writeFileSync(join(folder, "squads.ts"), lines.join("\n"));
    const options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "squads.ts"];
    const { stdout, status } = spawnSync(
      process.execPath,
      [resolve("node_modules/typescript/bin/tsc"), ...options],
      { cwd: folder, encoding: "utf8" },
    );
    expect([stdout, status]).toEqual(["", 0]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}, 120_000);

test("a squad becomes agents with hand-offs, carry-over and a transfer agent", async () => {
  const { project } = await contextAt(SQUAD);
  expect(findStep(project, "Front")?.links["to-1"]).toBe("Front-extract");
  expect(findStep(project, "Orders")?.config.carryOver).toBe("nothing");
  const transfer = findStep(project, "Front-transfer");
  expect(transfer?.config).toMatchObject({ mode: "agentic", briefingSeconds: 90 });
  expect(findStep(project, transfer?.links.briefing ?? "")).toMatchObject({
    name: "Briefer",
    config: { isTransferAgent: true },
  });
  expect(JSON.stringify(project)).not.toContain("not-a-real-key");
});

test("a squad goes back with what Callboard does not model", async () => {
  const { json, secrets, fidelity } = await drafted(await contextAt(SQUAD), "vapi");
  const [front, , refunds] = json.members;
  expect(front.assistant).toMatchObject({
    voice: { provider: "11labs", voiceId: "voice-1" },
    model: { temperature: 0.2, messages: [{ content: "You answer {{customer.number}}." }] },
  });
  expect(front.assistant.model.tools[0].destinations[0]).toMatchObject({
    assistantName: "Orders",
    contextEngineeringPlan: { type: "none" },
  });
  expect(front.assistant.model.tools[1].destinations[0].transferPlan).toMatchObject({
    fallbackPlan: { message: "Nobody is free.", endCallEnabled: false },
    transferAssistant: {
      firstMessage: "A caller is waiting.",
      model: { messages: [{ content: "Ask whether they can take the call." }] },
    },
  });
  expect(refunds).toMatchObject({
    assistantId: "refunds-id",
    assistantDestinations: [{ assistantName: "Front" }],
  });
  expect(secrets).toEqual(["authorization"]);
  expect(Object.values(fidelity).filter((value) => value !== "exact" && value !== "rewritten")).toEqual([]);
});

test("an assistant's file fills the stand-ins for its id and its name", async () => {
  const before = await contextAt(SQUAD);
  expect(missingParts(before.project).map(({ id }) => id)).toEqual(["refunds-id", "Refunds"]);
  const file = (id: string) =>
    JSON.stringify({
      id,
      name: id === "refunds-id" ? "Refunds" : id,
      model: { provider: "openai", messages: [{ role: "system", content: "Refund." }] },
    });
  expect(await addReferencedFile(before.project, file("other"), "a.json")).toMatchObject({
    ok: false,
    message: expect.stringContaining("No stand-in"),
  });
  const added = await addReferencedFile(before.project, file("refunds-id"), "a.json");
  if (!added.ok) throw new Error(added.message);
  const { project, missing } = added.value;
  const refunds = allSteps(project).find(({ name }) => name === "Refunds");
  expect([missing, refunds?.kind, refunds?.links]).toEqual([[], "agent", { "to-1": "Front" }]);
  expect(findStep(project, "Orders")?.links["to-1"]).toBe(refunds?.id);
  expect(problemsOf({ project, catalog })).toEqual(["untested-tool@Orders"]);
});

test("a retired workflow becomes steps", async () => {
  const { project } = await contextAt("formats/vapi/workflow.fixture.json");
  expect(allSteps(project).map(({ id, kind }) => `${id} ${kind}`)).toEqual([
    "start start",
    "agent agent",
    "ask conversation",
    "save use-tool",
    "help conversation",
    "bye end",
  ]);
  expect(findStep(project, "ask")?.config).toMatchObject({
    opening: "Hello.",
    collect: [{ variable: "score", type: "number" }],
  });
  expect(findStep(project, "help")?.anywhere?.text).toBe("The caller is confused.");
});

test("an agent's inner steps go into its prompt, as text, and are reported", async () => {
  const ctx = contextOf([
    step("agent", "agent", { greeting: fixed("Hi") }, { on: "talk" }, { conditions: [words("on")] }),
    step("talk", "conversation", { instruction: "Offer {% off %} today." }),
  ]);
  const { json, fidelity } = await drafted(ctx, "vapi");
  expect(json.members[0].assistant.model.messages[0].content).toContain(
    "## Step 2: talk\nOffer { % off %} today.",
  );
  expect(fidelity.talk).toBe("approximated");
});

test("a workflow step's type may be typed in any case", async () => {
  const text = readFileSync("formats/vapi/workflow.fixture.json", "utf8")
    .replace('"tool",', '"Tool",')
    .replace('"conversation"', '" Conversation"');
  expect(findStep((await contextFrom(text)).project, "ask")?.kind).toBe("conversation");
});

test("members go back in the file's order", async () => {
  const member = (name: string, to: string) => ({
    assistant: { name, model: { provider: "openai" } },
    assistantDestinations: [{ type: "assistant", assistantName: to }],
  });
  const ctx = await contextFrom(
    JSON.stringify({ members: [member("A", "C"), member("B", "A"), member("C", "B")] }),
  );
  const { json } = await drafted(ctx, "vapi");
  expect(json.members.map(({ assistant }) => assistant.name)).toEqual(["A", "B", "C"]);
});
