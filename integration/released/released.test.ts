import { copyFileSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { STORE_VERSION } from "../../editor/storage/database.ts";
import { logLength } from "../../engine/call/trace.ts";
import { checkProject } from "../../engine/checks/check-project.ts";
import { loadProject } from "../../engine/document/load.ts";
import { allSteps } from "../../engine/document/lookup.ts";
import { MIGRATIONS } from "../../engine/document/migrations.ts";
import { FORMAT_VERSION } from "../../engine/document/project.ts";
import { saveProject } from "../../engine/document/save.ts";
import { silenceRule } from "../../engine/document/silence-rule.ts";
import { fieldValues, readConfig } from "../../engine/kinds/config.ts";
import { compile } from "../../engine/machine/program.ts";
import { runTests } from "../../engine/review/run-test.ts";
import { loadRecording, RECORDING_VERSION, replay } from "../../engine/run/recording.ts";
import { advance, traceOf } from "../../engine/run/run.ts";
import { exportProject } from "../../formats/export.ts";
import { contextFrom } from "../../formats/samples.testing.ts";
import { catalog } from "../../nodes/index.ts";
import { orThrow } from "../../runtime/index.ts";
import { SecretFile } from "../../runtime/secrets/secret-file.ts";
import { listening, runtimeFor } from "../../runtime/calls.testing.ts";
import { readSavedCall, revisionOf } from "../../runtime/session/saved-call.ts";
import { bookingProject } from "../../runtime/stores/booking.testing.ts";
import { everyKind, releasedText } from "../samples.ts";

const V1 = join(import.meta.dirname, "v1");
const json = (path) => JSON.parse(releasedText(`v1/${path}`));
const namesIn = (folder) => [...new Set(readdirSync(join(V1, folder)).map((file) => file.split(".")[0]))];
const opened = (folder, name) => contextFrom(releasedText(`v1/${folder}/${name}.callboard.json`));

test("every version of a format before the present one is frozen, and has a migration", () => {
  const frozen = readdirSync(import.meta.dirname).filter((name) => /^v\d+$/.test(name));
  expect(Math.max(FORMAT_VERSION, RECORDING_VERSION, STORE_VERSION)).toBeLessThanOrEqual(frozen.length + 1);
  expect(MIGRATIONS.map(({ from }) => from + 1).at(-1) ?? 1).toBe(FORMAT_VERSION);
});

describe.each(namesIn("projects"))("the project %s", (name) => {
  test("opens whole, and passes its test calls", async () => {
    const ctx = await opened("projects", name);
    expect(JSON.parse(saveProject(ctx.project))).toEqual(json(`projects/${name}.callboard.json`));
    expect(checkProject(ctx).filter(({ severity }) => severity === "error")).toEqual([]);
    const results = runTests(compile(ctx));
    expect(results.length).toBeGreaterThan(0);
    expect(results.flatMap(({ failures }) => failures)).toEqual([]);
  });

  test("replays each recording with the trace that it had", async () => {
    const program = compile(await opened("projects", name));
    for (const { recording, trace } of json(`recordings/${name}.json`))
      expect(traceOf(replay(program, orThrow(loadRecording(recording))))).toEqual(trace);
  });
});

test("every kind and setting that a project holds is still read", () => {
  const project = everyKind();
  const steps = allSteps(project);
  const holders = [
    ...[...steps, ...steps.flatMap(({ tools = [] }) => tools)].map((holder) => [holder, catalog.kinds]),
    ...project.library.map((item) => [item, catalog.libraryKinds]),
  ];
  expect(new Set(holders.map(([{ kind }]) => kind)).size).toBe(45);
  for (const [{ kind, config }, kinds] of holders) {
    const { form } = kinds.get(kind);
    expect(Object.keys(form), kind).toEqual(expect.arrayContaining(Object.keys(config)));
    expect(
      fieldValues(form, config, "step").filter(({ misshapen }) => misshapen),
      kind,
    ).toEqual([]);
  }
});

// To change a default, either migrate stored projects to the old value or name the change here and in the changelog.
test("a value that a project left out means what it did", () => {
  const frozen = json("defaults.json");
  // A list is given one empty row, so that the defaults of its rows show too.
  const bare = (fields, fill) =>
    Object.fromEntries(
      Object.entries(fields).flatMap(([key, value]) =>
        value?.row ? [[key, [bare(value.row, fill)]]] : fill ? [[key, value]] : [],
      ),
    );
  const holders = (kinds) =>
    Object.entries(kinds).flatMap(([kind, fields]) => [
      { id: kind, kind, config: {} },
      { id: `${kind} rows`, kind, config: bare(fields, false) },
    ]);
  const project = orThrow(
    loadProject({
      format: "callboard",
      version: 1,
      variables: [{ name: "v" }],
      destinations: [{ id: "d" }],
      library: holders(frozen.libraryKinds),
      flows: [{ id: "main", steps: holders(frozen.kinds) }],
    }),
  );
  const { settings, variables, destinations } = project;
  expect([settings, silenceRule(settings), variables[0], destinations[0]]).toMatchObject([
    frozen.settings,
    frozen.silence,
    frozen.variable,
    frozen.destination,
  ]);
  for (const [group, items] of Object.entries({ kinds: allSteps(project), libraryKinds: project.library }))
    for (const { id, kind, config } of items) {
      const fields = frozen[group][kind];
      const initial = Object.entries(fields).map(([key, value]) => [key, value?.row ? value.initial : value]);
      expect(readConfig(catalog[group].get(kind).form, config), id).toMatchObject(
        id === kind ? Object.fromEntries(initial) : bare(fields, true),
      );
    }
});

test.each(namesIn("imports"))("the imported project %s goes back to its vendor as it did", async (name) => {
  const { files } = await exportProject(await opened("imports", name), name.split("-")[0], { draft: true });
  expect(files.map(({ text }) => JSON.parse(text))).toEqual(json(`imports/${name}.export.json`));
});

test("a recording from the simulator replays as it did", () => {
  const recording = orThrow(loadRecording(json("recording.json")));
  const state = replay(compile({ project: everyKind(), catalog }), recording);
  const path = traceOf(state).flatMap(({ type, step }) => (type === "step" ? [step] : []));
  expect(path).toEqual(["start", "agent", "conversation", "keypad", "conversation"]);
  expect([state.context.leg.variables.digits, state.context.ending.reason]).toEqual(["1234", "user_hangup"]);
});

test("a recording from a newer release says so", () => {
  const newer = { format: "callboard-recording", version: RECORDING_VERSION + 1 };
  expect(loadRecording(newer).message).toContain("newer Callboard");
});

test.each([
  ["2026-03-03T15:00:00Z", "2026-03-03 15:00", "setup.startedAt should be a time such as"],
  ['"hangup"', '"Hangup"', "type should be one of answer, say, keys, hangup, time"],
])("a recording with %s retyped as %s says what it should be", (written, retyped, message) => {
  const text = releasedText("v1/recording.json").replace(written, retyped);
  expect(loadRecording(JSON.parse(text)).message).toContain(message);
});

test("a call that was suspended at any kind of wait carries on as it did", async () => {
  for (const { project, saved, inputs, trace } of json("suspended-calls.json")) {
    const program = compile(await opened("projects", project));
    const resumed = orThrow(readSavedCall(program, revisionOf(program.ctx.project), saved));
    const state = inputs.reduce((before, input) => advance(program, before, input), resumed);
    expect(traceOf(state, logLength(resumed.context.log))).toEqual(trace);
  }
});

test("the runtime resumes a suspended call", async () => {
  const { saved } = json("suspended-calls.json").find(
    ({ project, saved: { state } }) => project === "dental-line" && state.context.request.type === "speech",
  );
  const { setup, now, request } = saved.state.context;
  vi.useFakeTimers({ toFake: ["Date"], now: Date.parse(setup.startedAt) + now });
  onTestFinished(() => void vi.useRealTimers());
  const runtime = await runtimeFor(join(V1, "projects/dental-line.callboard.json"));
  const said = [];
  const call = orThrow(
    runtime.resumeCall(JSON.stringify(saved), { voice: { say: (text) => said.push(text) } }),
  );
  await listening(call);
  await call.suspend();
  expect(said[0]).toBe(request.prompt === undefined ? request.text : "I see.");
  expect(call.save().state.context.requestsMade).toBeGreaterThan(request.id);
});

test("the SQLite file gives its contacts and bookings", async () => {
  const folder = mkdtempSync(join(tmpdir(), "callboard-released-"));
  const database = join(folder, "line.sqlite");
  copyFileSync(join(V1, "database.db"), database);
  const runtime = await runtimeFor(bookingProject(), { database });
  onTestFinished(() => runtime.close().then(() => rmSync(folder, { recursive: true })));
  const { contact, bookings } = json("database.json");
  expect(await runtime.contacts.find({ phone: "+12025550123" })).toEqual(contact);
  expect(await runtime.contacts.find({ email: "jose@EXAMPLE.com" })).toEqual(contact);
  expect(await runtime.bookings.list("cal", 0)).toEqual(bookings);
  expect(await runtime.bookings.find(bookings[0].id)).toEqual(bookings[0]);
});

test("the secrets file gives its keys and their approved hosts", () => {
  const secrets = new SecretFile({ CALLBOARD_CONFIG_DIR: V1 });
  expect(Object.fromEntries(secrets.all())).toEqual({
    shop_key: { value: "not-a-real-key", hosts: ["api.example.com", "127.0.0.1:8080"] },
  });
  expect(secrets.list()).toContainEqual({ name: "approved_only", source: null, hosts: ["crm.example.com"] });
  expect(secrets.modelKey("https://models.example.com/v1")).toBe("not-a-real-model-key");
});
