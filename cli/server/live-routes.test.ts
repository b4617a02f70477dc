import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { answerLive, callWith, serve } from "../../runtime/library.testing.ts";
import { startServer } from "./server.ts";

async function localServer() {
  const editor = mkdtempSync(join(tmpdir(), "callboard-live-"));
  writeFileSync(join(editor, "index.html"), "<head></head>");
  vi.stubEnv("CALLBOARD_CONFIG_DIR", editor);
  const { url, close } = (await startServer({ editor, ports: [0] })).value;
  onTestFinished(async () => {
    await close();
    vi.unstubAllEnvs();
    rmSync(editor, { recursive: true });
  });
  const [, token] = /content="(\w+)"/.exec(await (await fetch(url)).text());
  const send = (method, path, body) =>
    fetch(`${url}api/${path}`, {
      method,
      headers: { "X-Callboard-Token": token },
      body: JSON.stringify(body),
    });
  return { url, send };
}

test("a project's own tool cannot read the page that holds the token", async () => {
  const { url } = await localServer();
  expect((await answerLive(callWith("api-tool", { url }).useTool("tool"))).outcome).toBe("refused");
});

test("a secret's value is never given back, and its routes need the token", async () => {
  const { url, send } = await localServer();
  const listed = await (await send("PUT", "secrets", { name: "crm", value: "never-shown" })).text();
  expect(listed).toContain('"name":"crm"');
  expect(listed).not.toContain("never-shown");
  expect((await fetch(`${url}api/secrets`)).status).toBe(401);
});

test("only a connector that the request names runs, and never for a production call", async () => {
  const { send } = await localServer();
  const api = await serve(() => ({ ok: true }));
  const call = (mode) => callWith("api-tool", { url: api.url }, { mode }).useTool("tool");
  const project = await (await send("POST", "live/projects", call("simulation").program.ctx.project)).json();
  const ask = (mode, connectors) =>
    send("POST", "live/answer", { project, state: call(mode).state, connectors });
  expect(await (await ask("simulation", [])).json()).toEqual({ value: null });
  expect((await ask("live", ["http"])).status).toBe(400);
  expect(api.received).toEqual([]);
  expect((await (await ask("simulation", ["http"])).json()).value.answer.data).toEqual({ ok: true });
});
