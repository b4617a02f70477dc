import { useEffect } from "react";
import { create } from "zustand";
import { fail, type Result } from "../../../utils/result.ts";
import type { SecretStatus } from "../../../runtime/secrets/secret-file.ts";
import { NEEDS_SERVER } from "../../live/server.ts";
import { localServer } from "../../storage/local-server.ts";

/** What the local server keeps, less the values, which it never gives out. */
interface Kept {
  path: string;
  secrets: readonly SecretStatus[];
}

const useKept = create<Kept>(() => ({ path: "", secrets: [] }));

async function send(method: "GET" | "PUT" | "DELETE", body?: object): Promise<Result<Kept>> {
  const answer =
    (await localServer?.request<Kept>(method, "secrets", body)) ?? fail(`Keeping a secret ${NEEDS_SERVER}`);
  if (answer.ok) useKept.setState(answer.value);
  return answer;
}

export const readSecrets = (): Promise<Result<Kept>> => send("GET");
export const removeSecret = (name: string): Promise<Result<Kept>> => send("DELETE", { name });

export function changeSecret(
  name: string,
  change: { value?: string; approve?: readonly string[]; withdraw?: readonly string[] },
): Promise<Result<Kept>> {
  return send("PUT", { name, ...change });
}

/** Asks again on each mount, because the command line may have changed them. */
export function useKeptSecrets(): Kept {
  useEffect(() => void readSecrets(), []);
  return useKept();
}

/** What stands between a secret and its use, in a few words. */
export function lackOf(status: SecretStatus | undefined, hosts: readonly string[]): string | undefined {
  if (!status?.source) return "Needs a value";
  return hosts.some((host) => !status.hosts.includes(host)) ? "Needs approval" : undefined;
}
