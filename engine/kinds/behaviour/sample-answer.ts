import type { Json } from "../../../utils/json.ts";
import type { OutsideRequest } from "../../call/request.ts";
import type { Call } from "./call.ts";

/** What a store answers: one of the request's outcomes, and the data that goes with it. */
export type StoreAnswer = { outcome: string; data?: Json };

/** Builds a request to a store. Offline it is `automatic`, with the outcome that `fromSample` computes listed first. */
export function storeRequest(
  call: Call,
  request: Omit<OutsideRequest, "type" | "automatic">,
  fromSample: () => StoreAnswer,
): OutsideRequest {
  if (call.setup.mode === "live") return { type: "outside", ...request };
  const { outcome, data } = fromSample();
  const outcomes = [
    ...request.outcomes.filter(({ id }) => id === outcome).map((sampled) => ({ ...sampled, data })),
    ...request.outcomes.filter(({ id }) => id !== outcome),
  ];
  return { type: "outside", ...request, outcomes, automatic: true };
}
