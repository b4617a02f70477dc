import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { projectSecrets } from "../../runtime/secrets/needed.ts";
import { SecretFile } from "../../runtime/secrets/secret-file.ts";
import { readFlow } from "../files.ts";
import { printable, Unusable, usable, type Outcome } from "../outcome.ts";

/** Reads from stdin, to keep the value out of the shell's history and the process list. */
async function readValue(name: string): Promise<string> {
  if (!process.stdin.isTTY) return text(process.stdin);
  // With no output stream, readline does not echo.
  const terminal = createInterface({ input: process.stdin, terminal: true });
  process.stderr.write(`Value of ${printable(name)} (hidden): `);
  const line = (await terminal[Symbol.asyncIterator]().next()).value as string | undefined;
  terminal.close();
  process.stderr.write("\n");
  return line ?? "";
}

function withFile(use: (file: SecretFile) => void, needed?: ReadonlyMap<string, string[]>): Outcome {
  const file = new SecretFile();
  let stored;
  try {
    use(file);
    stored = file.list();
  } catch (error) {
    throw new Unusable((error as Error).message);
  }
  const secrets = [...(needed?.keys() ?? stored.map(({ name }) => name))].map((name) => {
    const { source = null, hosts = [] } = stored.find((secret) => secret.name === name) ?? {};
    return {
      name,
      source,
      hosts,
      unapproved: needed?.get(name)?.filter((host) => !hosts.includes(host)) ?? [],
    };
  });
  const lines = secrets.map(({ name, source, hosts, unapproved }) =>
    [
      `${name}: ${source ? `in the ${source}` : "no value"}`,
      `approved for ${hosts.join(", ") || "no host"}`,
      ...(unapproved.length > 0 ? [`this flow would send it to ${unapproved.join(", ")}`] : []),
    ].join("; "),
  );
  return { status: 0, json: { secrets }, text: printable(lines.join("\n")) || "There are no secrets." };
}

export async function listSecrets(flow: string | undefined): Promise<Outcome> {
  return withFile(
    () => undefined,
    flow === undefined ? undefined : projectSecrets((await readFlow(flow)).ctx),
  );
}

export function changeSecret(name: string, change: Parameters<SecretFile["update"]>[1]): Outcome {
  return withFile((file) => usable(file.update(name, change), "Nothing was changed"));
}

export async function setSecret(name: string, hosts: string[] = []): Promise<Outcome> {
  return changeSecret(name, { value: await readValue(name), approve: hosts });
}

export function removeSecret(name: string): Outcome {
  return withFile((file) => {
    if (!file.list().some((secret) => secret.name === name))
      throw new Unusable(`There is no secret named ${name}.`);
    file.remove(name);
  });
}
