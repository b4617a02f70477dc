import type { Answerers } from "../runtime/answer-request.ts";
import { BUILT_IN_SERVICES, builtInConnectors } from "../runtime/built-in-connectors.ts";
import { openModel } from "../runtime/model/model.ts";
import { SecretFile } from "../runtime/secrets/secret-file.ts";
import { approvedHost } from "../runtime/secrets/service-keys.ts";
import { Unusable } from "./outcome.ts";

export interface LiveOptions {
  model?: string;
  baseUrl?: string;
  embeddingModel?: string;
  connect?: string;
  persona?: string;
  calls?: string;
}

const MOST_CALLS = 1000;

export function callCount({ calls, persona }: LiveOptions): number {
  if (calls === undefined) return 1;
  if (persona === undefined) throw new Unusable("--calls needs --persona, so that a model plays the caller.");
  if (!/^[1-9]\d*$/.test(calls) || Number(calls) > MOST_CALLS)
    throw new Unusable(`--calls takes a number from 1 to ${MOST_CALLS}.`);
  return Number(calls);
}

/** The model and connectors that the options enable. All are off by default. */
export function answerersFor({ model, baseUrl, embeddingModel, connect, persona }: LiveOptions): Answerers {
  const services = connect?.split(",").map((name) => name.trim()) ?? [];
  const unknown = services.find((name) => name !== "all" && !BUILT_IN_SERVICES.includes(name));
  if (unknown !== undefined)
    throw new Unusable(
      `--connect does not know "${unknown}". It takes all, or some of ${BUILT_IN_SERVICES.join(",")}.`,
    );
  const secrets = new SecretFile();
  const connectors = builtInConnectors(services.includes("all") ? BUILT_IN_SERVICES : services);
  if ([model, baseUrl, embeddingModel, persona].every((option) => option === undefined))
    return { connectors, secrets };
  if (!model || !baseUrl?.includes("://") || !approvedHost(baseUrl))
    throw new Unusable(
      "A real model needs both --model and --base-url, as in --model llama3.2 --base-url http://localhost:11434/v1.",
    );
  return {
    connectors,
    secrets,
    model: openModel({ baseUrl, model, embeddingModel, apiKey: secrets.modelKey(baseUrl) }),
  };
}
