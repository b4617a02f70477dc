import { expect, test } from "vitest";
import { build, print } from "../expression-lang/index.ts";
import { valueAt } from "../utils/json.ts";
import { pathsIn } from "../formats/damage.testing.ts";
import { exportProject } from "../formats/export.ts";
import { runCode } from "../formats/retell/drawn.testing.ts";
import { catalog } from "../nodes/index.ts";
import { contextOf, step } from "../nodes/scripted-call.testing.ts";
import { answerLive, callWith, serve } from "../runtime/library.testing.ts";
import { AWKWARD, withAwkwardText } from "./awkward-text.ts";
import { everyKind } from "./samples.ts";

// What needs a browser to be read is in e2e/text-stays-text.spec.ts.

const plain = { project: everyKind(), catalog };
const awkward = { project: withAwkwardText(plain.project), catalog };
const drafted = async (ctx, target) => (await exportProject(ctx, target, { draft: true })).files;
const textsIn = (json) =>
  pathsIn(json)
    .map((path) => valueAt(json, path))
    .filter((value) => typeof value === "string");

test("Mermaid has the same lines, and differs only inside its labels", async () => {
  const outline = async (ctx) =>
    (await drafted(ctx, "mermaid"))[0].text.replace(/"(?:[^"<>`\\%\r\n]|<br>)*"/g, "LABEL");
  expect(await outline(awkward)).toBe(await outline(plain));
});

test.each(["callboard", "retell", "elevenlabs", "vapi", "pipecat"])(
  "%s holds the text as it was typed",
  async (target) => {
    const texts = (await drafted(awkward, target)).flatMap(({ text }) => textsIn(JSON.parse(text)));
    expect(texts.some((text) => text.includes(`${AWKWARD} Prompt of agent`))).toBe(true);
  },
);

test("generated code gives the text back", async () => {
  const updates = [{ variable: "note", value: `lower("A") + ${print(build.literal(AWKWARD))}` }];
  const ctx = contextOf([
    step("agent", "agent", { goesStraightOn: true }, { next: "set" }),
    step("set", "update-state", { updates }, {}, { name: AWKWARD }),
  ]);
  const { nodes } = JSON.parse((await drafted(ctx, "retell"))[0].text).conversationFlow;
  expect(Object.values(runCode(nodes.find(({ type }) => type === "code").code, {}))).toContain(`a${AWKWARD}`);
});

test("a request holds it as one value of its path, query, header and body", async () => {
  const server = await serve(() => ({}));
  const call = callWith("api-tool", {
    method: "POST",
    url: `${server.url}/notes/{{note}}?q={{note}}`,
    query: [{ name: AWKWARD, value: AWKWARD }],
    headers: [
      { name: "X-Note", value: "{{note}}" },
      { name: "X-Typed", value: AWKWARD },
    ],
    body: '{"quoted": "{{note}}", "bare": {{note}}}',
    arguments: [{ name: "note" }],
  });
  await answerLive(call.useTool("tool", { note: AWKWARD }));
  const [{ url, headers, body }] = server.received;
  const { pathname, searchParams } = new URL(url, server.url);
  expect(pathname.split("/").map(decodeURIComponent)).toEqual(["", "notes", AWKWARD]);
  expect([...searchParams]).toEqual([
    ["q", AWKWARD],
    [AWKWARD, AWKWARD],
  ]);
  expect(Object.keys(headers)).not.toContain("x-broke");
  expect([headers["x-note"], headers["x-typed"]]).toEqual(
    Array(2).fill(expect.stringContaining("%0D%0AX-Broke")),
  );
  expect(JSON.parse(body)).toEqual({ quoted: AWKWARD, bare: AWKWARD });
});
