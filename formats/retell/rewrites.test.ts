import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { fixed, contextOf, step, words } from "../../nodes/scripted-call.testing.ts";
import { exportProject } from "../export.ts";
import { drafted } from "../samples.testing.ts";

const desk = (tools, links = {}) =>
  step("desk", "agent", { greeting: fixed("Hello."), prompt: "Help." }, links, {
    tools: tools.map((tool, index) => ({ id: `t${index}`, ...tool })),
    conditions: [words("go")],
  });
const using = (item) => ({ kind: "use-tool", config: { item } });

test("Pause and listen is a rule in the prompt", async () => {
  const { json, fidelity } = await drafted(contextOf([desk([{ kind: "pause-and-listen" }])]), "retell");
  expect(json.conversationFlow.global_prompt).toMatch(/^Help\.\n\n.*NO_RESPONSE_NEEDED/);
  expect(fidelity.desk).toBe("approximated");
});

test.each([
  ["after", "rewritten", [{ type: "string", name: "call_summary", description: "Sum it up." }]],
  ["both", "unsupported", undefined],
])("a skill that runs %s is %s", async (when, verdict, fields) => {
  const library = [
    { id: "s", kind: "skill", name: "Call summary", config: { instructions: "Sum it up.", when } },
  ];
  const { json, fidelity } = await drafted(contextOf([desk([using("s")])], { library }), "retell");
  expect([fidelity.desk, json.post_call_analysis_data]).toEqual([verdict, fields]);
});

test.each(["retell", "elevenlabs", "vapi"] as const)("%s gets the web tools as requests", async (target) => {
  const ctx = contextOf([desk([{ kind: "web-search" }, { kind: "retrieve-webpage" }])]);
  const { files, blocked, secrets } = await exportProject(ctx, target);
  expect([blocked, secrets.toSorted()]).toEqual([[], ["FIRECRAWL_API_KEY", "SERPER_API_KEY"]]);
  expect(files.map(({ text }) => text).join()).toMatch(
    /google\.serper\.dev\/search[^]*firecrawl\.dev\/v2\/scrape/,
  );
});

test("a WhatsApp message is code that sends the template, to the test number in a test export", async () => {
  const config = {
    phoneNumberId: "1001",
    token: "{{vars.token}}",
    template: "ready",
    parameters: [{ value: 'Order "{{order}}"' }],
    testNumber: "+12125550199",
  };
  const ctx = contextOf([desk([], { go: "send" }), step("send", "use-tool", { item: "w" })], {
    library: [{ id: "w", kind: "whatsapp", name: "Tell", config }],
    variables: [{ name: "order", type: "text", input: true }],
  });
  const sentBy = async (numbers, dv) => {
    const { files } = await exportProject(ctx, "retell", { draft: true, numbers });
    const { code } = JSON.parse(files[0].text).conversationFlow.nodes.find(({ id }) => id === "send");
    const sent = [];
    const fetch = async (url, { body }) => {
      sent.push(url, JSON.parse(body));
      return Response.json({ messages: [{ id: "m1" }] });
    };
    await runInNewContext(`(async () => {${code}\n})()`, { dv, fetch });
    return sent;
  };
  const dv = { user_number: "+12125550142", order: "7\n`b`" };
  const components = [{ type: "body", parameters: [{ type: "text", text: 'Order "7 `b`"' }] }];
  expect(await sentBy("live", dv)).toEqual([
    "https://graph.facebook.com/v24.0/1001/messages",
    {
      messaging_product: "whatsapp",
      to: "+12125550142",
      type: "template",
      template: { name: "ready", language: { code: "en_US" }, components },
    },
  ]);
  expect((await sentBy("test", dv))[1].to).toBe("+12125550199");
  await expect(sentBy("live", {})).rejects.toThrow("no full phone number");
});

test("a knowledge base step passes on, and says to upload the documents", async () => {
  const steps = [
    desk([], { go: "find" }),
    step("find", "use-tool", { item: "k" }, { otherwise: "end" }),
    step("end", "end"),
  ];
  const library = [{ id: "k", kind: "knowledge-base", name: "Guide" }];
  const { fidelity, instructions } = await drafted(contextOf(steps, { library }), "retell");
  expect([fidelity.find, instructions.at(-1)]).toEqual(["approximated", expect.stringContaining("Guide")]);
});

test("what a call here does by itself is reported", async () => {
  const other = step(
    "other",
    "agent",
    { published: false, carryOver: "everything" },
    { go: "desk", dial: "dial" },
    { conditions: [words("go"), words("dial")] },
  );
  const dial = step("dial", "transfer", { destination: "d", mode: "agentic" }, { briefing: "briefer" });
  const ctx = contextOf(
    [desk([], { go: "other" }), other, dial, step("briefer", "agent", { isTransferAgent: true })],
    {
      library: [{ id: "c", kind: "contacts", name: "Contacts" }],
      destinations: [{ id: "d", name: "Desk", live: "+12125550142" }],
    },
  );
  const { report } = await drafted(ctx, "retell");
  expect(Object.fromEntries(report.map((line) => [line.step, line.note]))).toMatchObject({
    start: expect.stringContaining("not recognized"),
    desk: expect.stringContaining("3 hand-offs"),
    other: expect.stringContaining("not published"),
    briefer: expect.stringContaining("not added to its prompt"),
  });
});
