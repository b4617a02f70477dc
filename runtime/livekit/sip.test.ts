import { EventEmitter } from "node:events";
import { RoomEvent } from "@livekit/rtc-node";
import { expect, test, vi } from "vitest";
import { serve } from "../library.testing.ts";
import { sendJson } from "../http/loopback.testing.ts";
import { step } from "../../nodes/scripted-call.testing.ts";
import { deskThen, runtimeFor } from "../calls.testing.ts";
import { liveKitTelephony, runJob } from "./index.ts";

// The real server SDK, against a server that only records what it is asked.

const COLD = { name: "Billing", address: "+14155550132", extension: "12#", mode: "cold", ringSeconds: 20.5 };

async function connect(sipStatus) {
  const server = await serve(({ url }, response) =>
    sipStatus && url.endsWith("CreateSIPParticipant")
      ? sendJson(
          response,
          { code: "failed_precondition", msg: "failed", meta: { sip_status_code: String(sipStatus) } },
          412,
        )
      : {},
  );
  const room = Object.assign(new EventEmitter(), { name: "room" });
  const job = { info: { url: server.url, apiKey: "key", apiSecret: "secret" }, room, deleteRoom: vi.fn() };
  const telephony = liveKitTelephony(job, "ana", {
    trunk: "ST_main",
    trunksByHost: { "pbx.example.com": "ST_pbx" },
  });
  const dial = (more = {}) => telephony.dial({ ...COLD, ...more }, new AbortController().signal);
  return {
    job,
    telephony,
    dial,
    asked: () => server.received.map(({ url, body }) => [url.split("/").at(-1), JSON.parse(body)]),
  };
}

test("a cold transfer rings into the caller's room, which closes when either of them leaves", async () => {
  const { job, telephony, dial, asked } = await connect();
  expect(await dial()).toBe("answered");
  await telephony.bridge();
  const [[, request]] = asked();
  expect(request).toMatchObject({
    sipTrunkId: "ST_main",
    sipCallTo: COLD.address,
    roomName: "room",
    dtmf: "ww12#",
    ringingTimeout: "21s",
    waitUntilAnswered: true,
  });
  job.room.emit(RoomEvent.ParticipantDisconnected, { identity: "observer" });
  expect(job.deleteRoom).not.toHaveBeenCalled();
  job.room.emit(RoomEvent.ParticipantDisconnected, { identity: request.participantIdentity });
  expect(job.deleteRoom).toHaveBeenCalledWith("room");
});

test.each([
  [486, "busy"],
  [480, "no_answer"],
  [603, "declined"],
  [404, "invalid"],
])("SIP %i is %s", async (status, outcome) => {
  const { telephony, dial, asked } = await connect(status);
  expect(await dial()).toBe(outcome);
  await telephony.drop();
  expect(asked().map(([method]) => method)).toEqual(["CreateSIPParticipant", "RemoveParticipant"]);
});

test("a SIP address goes through its host's trunk, and never through another", async () => {
  const { dial, asked } = await connect();
  await dial({ address: "sip:billing@PBX.example.com;transport=tls" });
  await expect(dial({ address: "sip:billing@other.example.com" })).rejects.toThrow(
    "No trunk is set for other.example.com",
  );
  expect(asked()).toMatchObject([["CreateSIPParticipant", { sipTrunkId: "ST_pbx", sipCallTo: "billing" }]]);
});

test("only the caller's own keypad keys and hang-up count", async () => {
  const { job, telephony } = await connect();
  const events = { key: vi.fn(), hangUp: vi.fn() };
  telephony.caller.watch(events);
  for (const identity of ["other", "ana"]) {
    job.room.emit(RoomEvent.DtmfReceived, 11, "#", { identity });
    job.room.emit(RoomEvent.ParticipantDisconnected, { identity });
  }
  expect([events.key.mock.calls, events.hangUp.mock.calls]).toEqual([[["#"]], [[]]]);
});

test("an outbound call that is not answered starts nothing, and closes its room", async () => {
  const { job, asked } = await connect(486);
  const runtime = await runtimeFor(deskThen([step("bye", "end")]));
  const options = { session: {}, callTo: "(415) 555-0132", sip: { trunk: "ST_main" } };
  const started = await runJob({ ...job, async connect() {} }, runtime, options);
  expect(started.message).toBe("The call to +14155550132 was not answered: busy.");
  expect([asked()[0][1].sipCallTo, job.deleteRoom.mock.calls.length]).toEqual(["+14155550132", 1]);
});
