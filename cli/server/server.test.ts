import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  watch,
  writeFileSync,
} from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { createProject } from "../../engine/document/project.ts";
import { saveProject } from "../../engine/document/save.ts";
import { startServer } from "./server.ts";

const named = (name, description?) => createProject({ name, description, flows: [{ id: "main" }] });
const FIRST = saveProject(named("First"));
let folder, path;
const onDisk = () => readFileSync(path, "utf8");

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "callboard-server-"));
  path = join(folder, "line.callboard.json");
  writeFileSync(path, FIRST);
  writeFileSync(join(folder, "index.html"), "<html><head></head></html>");
});
afterEach(() => rmSync(folder, { recursive: true }));

/** Makes requests as the editor's page does. */
async function visit(url) {
  const [, token] = /callboard-token" content="(\w+)"/.exec(await (await fetch(url)).text());
  const headers = { "X-Callboard-Token": token };
  const file = await (await fetch(`${url}api/file`, { headers })).json();
  async function save(project, given = {}) {
    const body = JSON.stringify({ path: file.path, revision: file.revision, project, ...given });
    const response = await fetch(`${url}api/file`, { method: "PUT", headers, body });
    return { status: response.status, ...(await response.json()) };
  }
  return { headers, file, save };
}

async function serve(options = {}) {
  const { value: server } = await startServer({
    editor: folder,
    file: { path, native: true },
    ports: [0],
    ...options,
  });
  onTestFinished(() => server.close());
  return { ...server, ...(await visit(server.url)) };
}

async function serveApart(limit = "") {
  const command = [
    process.execPath,
    "--import",
    "tsx",
    join(import.meta.dirname, "serve.testing.ts"),
    folder,
    path,
  ];
  const child = spawn("sh", ["-c", `${limit} exec "$@"`, "sh", ...command], {
    env: { ...process.env, TSX_DISABLE_CACHE: "1" },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const [url] = await once(child.stdout, "data");
  return { child, ...(await visit(String(url).trim())) };
}

async function statusOf(url, headers) {
  const [response] = await once(get(url, { headers }), "response");
  return response.resume().statusCode;
}

describe("the local server", () => {
  it("serves the page under a strict policy, by either loopback name", async () => {
    const { url, port } = await serve();
    const policy = (await fetch(url)).headers.get("Content-Security-Policy");
    expect(policy).toContain("script-src 'self';");
    expect(policy).toContain("frame-ancestors 'none'");
    expect(await statusOf(url, { Host: `localhost:${port}`, Origin: `http://localhost:${port}` })).toBe(200);
  });

  it("refuses a foreign Host or Origin, even with the token", async () => {
    const { url, port, headers } = await serve();
    for (const foreign of [
      { Host: `other.test:${port}` },
      { Host: "localhost.other.test" },
      { Origin: "https://other.test" },
      { Origin: "null" },
      { Origin: "http://127.0.0.1:1" },
    ]) {
      expect(await statusOf(url, foreign)).toBe(403);
      expect(await statusOf(`${url}api/file`, { ...headers, ...foreign })).toBe(403);
    }
  });

  it("needs the token of this very launch", async () => {
    const [one, other] = [await serve(), await serve()];
    expect(await statusOf(`${one.url}api/file`, {})).toBe(401);
    expect(await statusOf(`${one.url}api/file`, other.headers)).toBe(401);
    expect(await statusOf(`${one.url}api/file`, one.headers)).toBe(200);
  });

  it("moves on from a taken port, unless that one was asked for", async () => {
    const { port } = await serve();
    expect((await serve({ ports: [port, 0] })).port).not.toBe(port);
    expect(await startServer({ editor: folder, ports: [port] })).toEqual({
      ok: false,
      message: `Port ${port} is already in use. Choose another with --port.`,
    });
  });
});

describe("saving the served file", () => {
  it("writes the canonical file, save after save", async () => {
    const { save } = await serve();
    const { revision } = await save(named("Second"));
    expect(await save(named("Third"), { revision })).toMatchObject({ status: 200 });
    expect(onDisk()).toBe(saveProject(named("Third")));
  });

  it("does not overwrite a change on disk, or bring back a deleted file unasked", async () => {
    const { save } = await serve();
    writeFileSync(path, "edited elsewhere");
    expect(await save(named("Second"))).toMatchObject({
      status: 409,
      message: expect.stringContaining("changed on disk"),
    });
    expect(onDisk()).toBe("edited elsewhere");
    rmSync(path);
    expect(await save(named("Second"))).toMatchObject({ status: 409 });
    expect(readdirSync(folder)).toEqual(["index.html"]);
  });

  it("lets one of two saves at once through, and accepts its repeat", async () => {
    const { save } = await serve();
    const answers = await Promise.all([save(named("A")), save(named("B"))]);
    expect(answers.map(({ status }) => status).sort((a, b) => a - b)).toEqual([200, 409]);
    expect(await save(JSON.parse(onDisk()))).toMatchObject({ status: 200 });
  });

  it("never writes an imported file, another file, a damaged project or a newer one", async () => {
    expect(await (await serve({ file: { path, native: false } })).save(named("Second"))).toMatchObject({
      status: 403,
    });
    const { save } = await serve();
    expect(await save(named("Second"), { path: join(folder, "other.json") })).toMatchObject({ status: 403 });
    expect(await save({ ...named("Second"), flows: [] })).toMatchObject({ status: 400 });
    expect(await save({ ...named("Second"), version: 99 })).toMatchObject({ status: 400 });
    expect(onDisk()).toBe(FIRST);
  });

  it("names a file that is not UTF-8 instead of misreading it", async () => {
    writeFileSync(path, saveProject(named("Café")), "latin1");
    expect((await serve()).file).toMatchObject({ fault: expect.stringContaining("not UTF-8") });
  });
});

describe.skipIf(process.platform === "win32")("the file on disk", () => {
  it("keeps its permissions, and a link to it stays a link", async () => {
    chmodSync(path, 0o600);
    const link = join(folder, "link.callboard.json");
    symlinkSync(path, link);
    await (await serve({ file: { path: link, native: true } })).save(named("Second"));
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
    expect(statSync(path).mode & 0o777).toBe(0o600);
    expect(onDisk()).toContain("Second");
  });

  it("stays whole when there is room for only part of a save", async () => {
    const { save } = await serveApart("ulimit -f 100;");
    expect(await save(named("Second", "x".repeat(1e6)))).toMatchObject({
      status: 500,
      message: expect.stringContaining("larger than"),
    });
    expect(onDisk()).toBe(FIRST);
    expect(readdirSync(folder)).toHaveLength(2);
    expect(await save(named("Small"))).toMatchObject({ status: 200 });
  });

  it("stays whole when the server is killed during a save", async () => {
    const { child, save } = await serveApart();
    const large = named("Second", "x".repeat(30e6));
    const watcher = watch(folder, () => child.kill("SIGKILL"));
    const [[, signal]] = await Promise.all([once(child, "exit"), save(large).catch(() => {})]);
    watcher.close();
    expect(signal).toBe("SIGKILL");
    expect([FIRST, saveProject(large)].includes(onDisk())).toBe(true);
    expect(await (await serve()).save(named("Third"))).toMatchObject({ status: 200 });
  });
});
