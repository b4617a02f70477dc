import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { withValueAt } from "../../utils/json.ts";
import { ORDERS, RECEPTION } from "./drawn.testing.ts";
import { DASHBOARD, opened, retellFiles, SINGLE_PROMPT } from "./files.testing.ts";

/** What the compiler says of the files as literals of the SDK's types, which refuse unknown keys. */
function typeErrors(files) {
  const declarations = files.map(
    ({ conversationFlow, agent_id: _id, channel: _channel, ...agent }, index) => {
      // Real files have these two ids, and the SDK's embedded types leave them out.
      const flow = {
        ...conversationFlow,
        mcps: conversationFlow.mcps?.map(({ id: _, ...server }) => server),
        components: conversationFlow.components?.map(
          ({ conversation_flow_component_id: _, ...component }) => component,
        ),
      };
      return `export const flow${index}: Retell.ConversationFlowCreateParams = ${JSON.stringify(flow, null, 1)};
export const agent${index}: Retell.AgentCreateParams = ${JSON.stringify(agent, null, 1)};`;
    },
  );
  const folder = mkdtempSync(join(tmpdir(), "callboard-retell-"));
  const sdk = JSON.stringify(resolve("node_modules/retell-sdk/index.js"));
  writeFileSync(join(folder, "exports.ts"), [`import type Retell from ${sdk};`, ...declarations].join("\n"));
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "preserve", "exports.ts"];
  const { stdout, stderr } = spawnSync(
    process.execPath,
    [resolve("node_modules/typescript/bin/tsc"), ...flags],
    { cwd: folder, encoding: "utf8" },
  );
  rmSync(folder, { recursive: true });
  return stdout + stderr;
}

const asIfDrawn = (project) =>
  JSON.parse(JSON.stringify(project, (key, value) => (key === "origin" ? undefined : value)));

test("exports have the types of Retell's SDK", async () => {
  const examples = readdirSync("public/examples")
    .filter((name) => name.endsWith(".callboard.json"))
    .map((name) => JSON.parse(readFileSync(join("public/examples", name), "utf8")));
  const projects = await Promise.all(
    [...examples, DASHBOARD, SINGLE_PROMPT].map(async (file) => asIfDrawn((await opened(file)).project)),
  );
  const files = (
    await Promise.all([RECEPTION.project, ORDERS.project, ...projects].map((project) => retellFiles(project)))
  ).flat();
  expect(files.length).toBeGreaterThan(10);
  expect(typeErrors(files)).toBe("");
  expect(typeErrors([withValueAt(files[0], ["conversationFlow", "nodes", 0, "invented"], 1)])).toContain(
    "invented",
  );
});
