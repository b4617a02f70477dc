import { answering, timed } from "../../engine/run/offline.ts";
import type { Program } from "../../engine/machine/program.ts";
import type { Input, Request } from "../../engine/call/request.ts";
import type { Work } from "./in-slices.ts";
import {
  automaticMoment,
  firstMoment,
  isOnOffer,
  lastOf,
  nextMoment,
  settled,
  type Claim,
  type Moment,
} from "./moments.ts";

function fits(request: Request | null, asked: Request, input: Input): boolean {
  if (request?.step !== asked.step || request.type !== asked.type) return false;
  if (request.type === "speech" && asked.type === "speech" && request.text !== asked.text) return false;
  return input.type !== "answer" || isOnOffer(request, input.answer);
}

/** Plays a call's decisions again on an edited flow, as far as each is still asked for at the same step. */
export function* refit(program: Program, old: readonly Moment[], claim?: Claim): Work<Moment[]> {
  const moments = [firstMoment(program, lastOf(old).state.context.setup)];
  for (const [index, { input, asked, turn, intent }] of old.entries()) {
    if (!input || !asked || input.by === "default") continue;
    const before = moments.length;
    let here: Moment | undefined = lastOf(moments);
    while (here && !fits(here.state.context.request, asked, input)) {
      here = automaticMoment(program, { ...here, intent: undefined });
      if (here) moments.push(here);
    }
    if (here) {
      const action = input.type === "answer" ? answering(here.state, input.answer) : input;
      const again = timed(program, here.state, action, input.by ?? "reviewer");
      const ranOut = input.type === "time" && input.at === old[index - 1]?.state.context.leg.deadline;
      const at = (ranOut ? here.state.context.leg.deadline : undefined) ?? again.at;
      moments.push({ ...nextMoment(program, here, { ...again, at }, turn !== old[index - 1]?.turn), intent });
      yield moments.length - before;
      continue;
    }
    moments.length = before;
    // Words that were written for a line which has gone change nothing that follows.
    if (input.type !== "answer" || input.answer.text === undefined) break;
  }
  return [...moments.slice(0, -1), ...settled(program, lastOf(moments), claim)];
}
