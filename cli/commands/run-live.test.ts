import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createTest } from "../../engine/review/create-test.ts";
import { runTest } from "../../engine/review/run-test.ts";
import { compile } from "../../engine/machine/program.ts";
import { closing } from "../../runtime/library.testing.ts";
import { modelEndpoint } from "../../runtime/model/endpoint.testing.ts";
import { shopTurn } from "../../runtime/model/shop-model.testing.ts";
import { readFlow } from "../files.ts";
import { runCommand } from "./run.ts";
import { changeSecret, listSecrets } from "./secrets.ts";

const FILE = "public/examples/order-status.callboard.json";
const CALL = { channel: "phone", direction: "inbound", json: true };
let folder;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "callboard-live-"));
  vi.stubEnv("CALLBOARD_CONFIG_DIR", folder);
  vi.spyOn(process.stderr, "write").mockReturnValue(true);
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

test("a persona makes several calls, and a recording replays and passes as a test with no model", async () => {
  const { url } = await closing(modelEndpoint(shopTurn));
  const options = {
    model: "m",
    baseUrl: url,
    persona: "Waiting for a tent",
    calls: "2",
    connect: "python,skill",
    record: join(folder, "call.json"),
  };
  const { json, text } = await runCommand(FILE, { ...CALL, ...options });
  expect(text).toContain("The caller hung up: 2 calls");
  expect(JSON.stringify(json.calls[1].trace)).toContain("Order 1057 is being packed");
  expect(json.calls[1].afterCall).toMatchObject([
    { name: "Call summary", answer: { data: "The caller asked about an order." } },
  ]);
  const replayed = await runCommand(FILE, { ...CALL, inputs: join(folder, "call-2.json") });
  expect(replayed.json.trace).toEqual(json.calls[1].trace);
  const program = compile((await readFlow(FILE)).ctx);
  const saved = createTest(program, JSON.parse(readFileSync(join(folder, "call-2.json"), "utf8")), {
    id: "live",
  });
  expect(saved.expect.steps.map(({ step }) => step)).toContain("being-packed");
  expect(runTest(program, saved).failures).toEqual([]);
});

test.each([
  [{ model: "m" }, "both --model and --base-url"],
  [{ persona: "Anyone" }, "both --model and --base-url"],
  [{ calls: "3" }, "needs --persona"],
  [{ connect: "dial" }, 'does not know "dial"'],
  [{ inputs: "call.json", model: "m" }, "already holds every answer"],
])("%j is refused", async (options, words) => {
  await expect(runCommand(FILE, { ...CALL, ...options })).rejects.toThrow(words);
});

test("a flow's secrets are listed with what each lacks, and never with a value", async () => {
  changeSecret("shop_key", { value: "never-shown", approve: ["other.example"] });
  expect((await listSecrets(FILE)).text.split("\n")).toEqual([
    "shop_key: in the file; approved for other.example; this flow would send it to shop.example.com",
    "whatsapp_token: no value; approved for no host; this flow would send it to graph.facebook.com",
  ]);
});
