import { answering, timed } from "../../engine/run/offline.ts";
import type { Program } from "../../engine/machine/program.ts";
import type { Input, Request } from "../../engine/call/request.ts";
import type { Work } from "./in-slices.ts";
import {
  automaticSnapshot,
  firstSnapshot,
  isOnOffer,
  lastOf,
  nextSnapshot,
  settled,
  type Claim,
  type Snapshot,
} from "./snapshots.ts";

function fits(request: Request | null, asked: Request, input: Input): boolean {
  if (request?.step !== asked.step || request.type !== asked.type) return false;
  if (request.type === "speech" && asked.type === "speech" && request.text !== asked.text) return false;
  return input.type !== "answer" || isOnOffer(request, input.answer);
}

/** Replays a call's decisions on an edited flow, for as long as each is still requested at the same step. */
export function* refit(program: Program, old: readonly Snapshot[], claim?: Claim): Work<Snapshot[]> {
  const snapshots = [firstSnapshot(program, lastOf(old).state.context.setup)];
  for (const [index, { input, asked, turn, intent }] of old.entries()) {
    if (!input || !asked || input.by === "default") continue;
    const before = snapshots.length;
    let here: Snapshot | undefined = lastOf(snapshots);
    while (here && !fits(here.state.context.request, asked, input)) {
      here = automaticSnapshot(program, { ...here, intent: undefined });
      if (here) snapshots.push(here);
    }
    if (here) {
      const action = input.type === "answer" ? answering(here.state, input.answer) : input;
      const again = timed(program, here.state, action, input.by ?? "reviewer");
      const ranOut = input.type === "time" && input.at === old[index - 1]?.state.context.leg.deadline;
      const at = (ranOut ? here.state.context.leg.deadline : undefined) ?? again.at;
      snapshots.push({
        ...nextSnapshot(program, here, { ...again, at }, turn !== old[index - 1]?.turn),
        intent,
      });
      yield snapshots.length - before;
      continue;
    }
    snapshots.length = before;
    // Text written for a line that no longer exists can be skipped: it does not affect routing.
    if (input.type !== "answer" || input.answer.text === undefined) break;
  }
  return [...snapshots.slice(0, -1), ...settled(program, lastOf(snapshots), claim)];
}
