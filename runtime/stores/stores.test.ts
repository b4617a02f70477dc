import { fork } from "node:child_process";
import { on, once } from "node:events";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { serve } from "@hono/node-server";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { step } from "../../nodes/scripted-call.testing.ts";
import { tool } from "../../nodes/tool-call.testing.ts";
import { loadRuntime, orThrow } from "../index.ts";
import { deskThen, listening, obedientModel, ringUp, runtimeFor } from "../calls.testing.ts";
import { asksToBook, bookingProject, slot } from "./booking.testing.ts";

const folder = mkdtempSync(join(tmpdir(), "callboard #1 é "));
afterAll(() => rmSync(folder, { recursive: true }));
let files = 0;
const newFile = () => join(folder, `${++files}.sqlite`);
const CALLER = { callerNumber: "+14155550101" };
const isBooked = ({ told }) => told.startsWith("The callback is booked");

async function open(project, options = {}) {
  const runtime = await runtimeFor(project, { database: newFile(), ...options });
  onTestFinished(() => runtime.close());
  return runtime;
}

async function worker(database) {
  const child = fork("runtime/stores/booking-process.testing.ts", [database], {
    execArgv: ["--import", "tsx"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const messages = on(child, "message");
  const take = async (count) =>
    (await Promise.all(Array.from({ length: count }, () => messages.next()))).map(({ value }) => value[0]);
  await take(1);
  return { child, take };
}

describe("across processes", () => {
  test("calls racing for the last place make exactly one booking", async () => {
    const database = newFile();
    const workers = await Promise.all([worker(database), worker(database)]);
    const winners = [];
    for (let day = 2; day < 22; day++) {
      for (const { child } of workers) child.send(Array(4).fill(slot(day)));
      const reports = (await Promise.all(workers.map(({ take }) => take(4)))).flat();
      expect(reports.filter(({ told }) => told.includes("that time is not open"))).toHaveLength(7);
      winners.push(...reports.filter(isBooked).map(({ callId }) => callId));
    }
    const stored = await (await open(bookingProject(), { database })).bookings.list("cal", 0);
    expect([stored.length, stored.map(({ conversation }) => conversation)]).toEqual([20, winners]);
  });
  test("a killed process loses no booking that a caller was told of", async () => {
    const database = newFile();
    const { child, take } = await worker(database);
    const reports = [];
    child.on("message", (report) => reports.push(report));
    child.send(Array.from({ length: 200 }, (_, hour) => slot(2) + hour * 3_600_000));
    await take(15);
    child.kill("SIGKILL");
    await once(child, "exit");
    const runtime = await open(bookingProject({ perPhone: 1000 }), { database });
    const stored = (await runtime.bookings.list("cal", 0)).map(({ conversation }) => conversation);
    expect(reports.filter((report) => !isBooked(report))).toEqual([]);
    expect(stored).toEqual(expect.arrayContaining(reports.map(({ callId }) => callId)));
    expect(await (await ringUp(runtime, CALLER)).turn(asksToBook(slot(29)))).toContain("is booked");
  });
});

describe("bookings", () => {
  test("sample bookings are not read, and a real one leaves the list of times", async () => {
    const [date, start] = [new Date(slot(3)).toISOString().slice(0, 10), slot(3)];
    const { turn } = await ringUp(
      await open(
        bookingProject({ bookings: [{ date, time: "10:00", name: "Sample", phone: "+14155550199" }] }),
      ),
      CALLER,
    );
    const check = () => turn(`use check_callback_availability {"start_date": "${date}"}`);
    expect(await check()).toContain(`${date}T10:00`);
    expect(await turn(asksToBook(start))).toContain("No confirmation is sent");
    expect(await check()).not.toContain(`${date}T10:00`);
  });
  test("the agent is told only of confirmations that went out", async () => {
    const messaging = { sendText: vi.fn(), sendEmail: () => Promise.reject(new Error("down")) };
    const onError = vi.fn();
    const runtime = await open(bookingProject({ notifications: ["text", "email"] }), { messaging, onError });
    expect(
      await (await ringUp(runtime, CALLER)).turn(asksToBook(slot(3), { email: "ana@example.com" })),
    ).toMatch(/A confirmation is sent by text\.$/);
    expect([messaging.sendText.mock.calls[0][0].to, onError.mock.calls.length]).toEqual([
      CALLER.callerNumber,
      1,
    ]);
  });
  test("a call resumed from before its answer gets the same booking, with no second text", async () => {
    const sendText = vi.fn();
    const runtime = await open(bookingProject(), { messaging: { sendText } });
    const saves = [];
    const { call, turn } = await ringUp(runtime, { ...CALLER, onSave: (saved) => void saves.push(saved) });
    await turn(asksToBook(slot(3)));
    await call.suspend();
    const say = vi.fn();
    const resumed = orThrow(
      runtime.resumeCall(
        saves.find(({ state }) => state.context.request.type === "outside"),
        { voice: { say } },
      ),
    );
    await listening(resumed);
    expect(say.mock.calls[0][0]).toMatch(/already booked.*sent by text/);
    expect([(await runtime.bookings.list("cal", 0)).length, sendText.mock.calls.length]).toEqual([1, 1]);
  });
  test("the page arrives whole from a real server, each time", async () => {
    const server = serve({
      fetch: (request) => runtime.bookingPage(request),
      hostname: "127.0.0.1",
      port: 0,
    });
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const bookingUrl = `http://127.0.0.1:${server.address().port}/`;
    const runtime = await open(bookingProject(), { bookingUrl });
    const { turn } = await ringUp(runtime, { channel: "chat" });
    const [link] = /http:\S+/.exec(await turn(asksToBook(slot(3), { phone_number: "+14155550102" })));
    for (const url of [bookingUrl, link]) expect(await (await fetch(url)).text()).toMatch(/<\/html>$/);
  });
  test("a chat gets a link that changes and cancels it", async () => {
    const runtime = await open(bookingProject(), { bookingUrl: "https://example.com/callback" });
    await (await ringUp(runtime, CALLER)).turn(asksToBook(slot(5)));
    const told = await (
      await ringUp(runtime, { channel: "chat" })
    ).turn(asksToBook(slot(3), { phone_number: "+14155550102" }));
    const [link] = /https:\S+/.exec(told);
    const visit = (body, url = link) =>
      runtime.bookingPage(new Request(url, body ? { method: "POST", body } : {}));
    const starts = async () => (await runtime.bookings.list("cal", 0)).map(({ start }) => start);
    const html = await (await visit(undefined, `${link}&cancel=yes`)).text();
    expect([html.includes(`value="${slot(4)}"`), html.includes(`value="${slot(5)}"`)]).toEqual([true, false]);
    for (const start of [slot(5), "soon", 0, 9e15]) expect((await visit(`start=${start}`)).status).toBe(409);
    expect(await starts()).toEqual([slot(3), slot(5)]);
    expect([(await visit(`start=${slot(4)}`)).status, await starts()]).toEqual([200, [slot(4), slot(5)]]);
    expect([(await visit("cancel=yes")).status, await starts(), (await visit()).status]).toEqual([
      200,
      [slot(5)],
      404,
    ]);
  });
});

describe("contacts", () => {
  const contacts = [{ firstName: "Sample", phones: [CALLER.callerNumber] }];
  const project = deskThen(
    [step("bye", "end")],
    { library: [{ id: "people", kind: "contacts", name: "People", config: { contacts } }] },
    [tool("update-contact"), tool("lookup-contact")],
  );
  const lookUp = (key) => `use lookup_contact ${JSON.stringify(key)}`;

  test("the caller is recognized from the store, and never from the samples", async () => {
    const model = { complete: vi.fn(obedientModel.complete) };
    const runtime = await open(project, { model });
    expect(await (await ringUp(runtime, CALLER)).turn(lookUp({ phone: CALLER.callerNumber }))).toBe(
      "No contact matches.",
    );
    expect(JSON.stringify(model.complete.mock.calls)).not.toContain("Sample");
    orThrow(
      await runtime.saveContact({
        firstName: "Ana",
        phones: ["(415) 555-0101"],
        emails: ["Ana@Example.com"],
      }),
    );
    expect(await (await ringUp(runtime, CALLER)).turn(lookUp({ email: "ana@EXAMPLE.com" }))).toContain(
      "Name: Ana",
    );
    expect(model.complete.mock.lastCall[0].system).toContain("Name: Ana");
    expect((await runtime.saveContact({ phones: ["12"] })).message).toContain("not a phone number");
  });
  test("notes from calls at the same moment are all kept", async () => {
    const runtime = await open(project);
    await runtime.saveContact({ phones: [CALLER.callerNumber] });
    const calls = await Promise.all([1, 2, 3].map(() => ringUp(runtime, CALLER)));
    await Promise.all(calls.map(({ turn }, index) => turn(`use update_contact {"note": "n${index}"}`)));
    expect(
      (await runtime.contacts.find({ phone: CALLER.callerNumber })).notes.map(({ text }) => text),
    ).toEqual(["n0", "n1", "n2"]);
  });
  test("a store of one's own replaces SQLite, and the call starts even if it fails", async () => {
    const [database, onError] = [newFile(), vi.fn()];
    const runtime = await open(project, {
      database,
      onError,
      contacts: { find: () => Promise.reject(new Error("down")) },
    });
    expect((await ringUp(runtime, CALLER)).said).toEqual(["Hello."]);
    expect([onError.mock.calls.length, statSync(database, { throwIfNoEntry: false })]).toEqual([
      1,
      undefined,
    ]);
  });
  test("a file that is no database is refused on loading", async () => {
    const database = newFile();
    writeFileSync(database, "These are my notes, and no database at all.".repeat(40));
    expect((await loadRuntime(project, { database })).message).toContain(
      "cannot be used for contacts and bookings",
    );
  });
});
