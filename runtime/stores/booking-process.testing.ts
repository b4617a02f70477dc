// A child process. For each list of times that it receives, it books them in concurrent calls and reports what each caller was told.
import { ringUp, runtimeFor } from "../calls.testing.ts";
import { asksToBook, bookingProject } from "./booking.testing.ts";

const runtime = await runtimeFor(bookingProject({ perPhone: 1000 }), { database: process.argv[2] });

async function book(start: number): Promise<void> {
  const { call, turn } = await ringUp(runtime, { callerNumber: "+14155550101" });
  process.send?.({ start, callId: call.id, told: await turn(asksToBook(start)) });
  call.hangUp();
}

process.on("message", (starts: number[]) => void Promise.all(starts.map(book)));
process.send?.("ready");
