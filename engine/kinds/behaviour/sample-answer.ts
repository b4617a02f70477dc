import type { Json } from "../../../utils/json.ts";
import type { Call } from "./call.ts";
import type { OutsideRequest } from "../../call/request.ts";

/** What a store answers: one of the request's outcomes, and the data that goes with it. */
export type StoreAnswer = { outcome: string; data?: Json };

/** A request to a store. Except on a live call, `fromSample` works out its answer, so that nobody need be asked. */
export function storeRequest(
  call: Call,
  request: Omit<OutsideRequest, "type" | "automatic">,
  fromSample: () => StoreAnswer,
): OutsideRequest {
  if (call.setup.mode === "live") return { type: "outside", ...request };
  const { outcome, data } = fromSample();
  const outcomes = [
    ...request.outcomes.filter(({ id }) => id === outcome).map((worked) => ({ ...worked, data })),
    ...request.outcomes.filter(({ id }) => id !== outcome),
  ];
  return { type: "outside", ...request, outcomes, automatic: true };
}
