import { useEffect } from "react";
import { create } from "zustand";
import { fail, type Result } from "../../utils/result.ts";
import type { SecretStatus } from "../../runtime/secrets/secret-file.ts";
import { NEEDS_SERVER } from "../live/server.ts";
import { localServer } from "../browser/local-server.ts";

/** The local server's secrets, without their values, which it never returns. */
interface StoredSecrets {
  path: string;
  secrets: readonly SecretStatus[];
}

const useSecretsStore = create<StoredSecrets>(() => ({ path: "", secrets: [] }));

async function send(method: "GET" | "PUT" | "DELETE", body?: object): Promise<Result<StoredSecrets>> {
  const answer =
    (await localServer?.request<StoredSecrets>(method, "secrets", body)) ??
    fail(`Keeping a secret ${NEEDS_SERVER}`);
  if (answer.ok) useSecretsStore.setState(answer.value);
  return answer;
}

export const readSecrets = (): Promise<Result<StoredSecrets>> => send("GET");
export const removeSecret = (name: string): Promise<Result<StoredSecrets>> => send("DELETE", { name });

export function changeSecret(
  name: string,
  change: { value?: string; approve?: readonly string[]; withdraw?: readonly string[] },
): Promise<Result<StoredSecrets>> {
  return send("PUT", { name, ...change });
}

/** Refetches on mount, because the CLI may have changed them. */
export function useStoredSecrets(): StoredSecrets & { statusOf(name: string): SecretStatus | undefined } {
  useEffect(() => void readSecrets(), []);
  const stored = useSecretsStore();
  return { ...stored, statusOf: (name) => stored.secrets.find((secret) => secret.name === name) };
}

/** Why a secret cannot be used yet, as a short label. */
export function lackOf(status: SecretStatus | undefined, hosts: readonly string[]): string | undefined {
  if (!status?.source) return "Needs a value";
  return hosts.some((host) => !status.hosts.includes(host)) ? "Needs approval" : undefined;
}
