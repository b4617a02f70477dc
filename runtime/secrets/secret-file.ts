import { isSecretName } from "../../expression-lang/index.ts";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import * as z from "zod";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { approvedHost, SERVICE_KEYS } from "./service-keys.ts";
import type { Secret, Secrets } from "./vault.ts";

const entrySchema = z.object({ name: z.string(), value: z.string().optional(), hosts: z.array(z.string()) });
const fileSchema = z.object({ secrets: z.array(entrySchema) });
type Entry = z.output<typeof entrySchema>;

/** A secret's metadata, which is safe to show. */
export interface SecretStatus {
  name: string;
  /** Where its value is. A secret with none may still have approvals. */
  source: "file" | "environment" | null;
  hosts: string[];
}

const VALUE_PREFIX = "CALLBOARD_SECRET_";
const HOSTS_PREFIX = "CALLBOARD_HOSTS_";
/** The spaces make it an illegal secret name, so no project can read a model's API key. */
const MODEL_PREFIX = "model key for ";
const LONGEST_VALUE = 20_000;

function configFolder(env: NodeJS.ProcessEnv = process.env): string {
  return (
    env.CALLBOARD_CONFIG_DIR ||
    join(env.XDG_CONFIG_HOME || env.APPDATA || join(homedir(), ".config"), "callboard")
  );
}

/**
 * The user's secrets: a file that only they can read, and the environment variables that are named for Callboard.
 * No other variable can be reached, whatever a project asks for. The file is reread on each use.
 */
export class SecretFile implements Secrets {
  readonly path: string;
  readonly #env: NodeJS.ProcessEnv;

  constructor(env: NodeJS.ProcessEnv = process.env) {
    this.path = join(configFolder(env), "secrets.json");
    this.#env = env;
  }

  #read(): Entry[] {
    try {
      return fileSchema.parse(JSON.parse(readFileSync(this.path, "utf8"))).secrets;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
      // The parser's own message would quote the file.
      // oxlint-disable-next-line preserve-caught-error
      throw new Error(
        `${this.path} cannot be read as a list of secrets. Fix it, or move it away and enter them again.`,
      );
    }
  }

  #change(name: string, change: (entry: Entry) => Entry | undefined): void {
    const entries = this.#read();
    const changed = change(entries.find((entry) => entry.name === name) ?? { name, hosts: [] });
    const secrets = [...entries.filter((entry) => entry.name !== name), ...(changed ? [changed] : [])];
    const draft = `${this.path}.${process.pid}.tmp`;
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    writeFileSync(draft, `${JSON.stringify({ secrets }, null, 2)}\n`, { mode: 0o600, flush: true });
    renameSync(draft, this.path);
  }

  #fromEnvironment(): Map<string, string> {
    const found = Object.entries(this.#env).flatMap(([key, value = ""]): [string, string][] => {
      const name = key.startsWith(VALUE_PREFIX)
        ? key.slice(VALUE_PREFIX.length)
        : Object.hasOwn(SERVICE_KEYS, key)
          ? key
          : "";
      return name !== "" && value.trim() !== "" ? [[name, value.trim()]] : [];
    });
    return new Map(found);
  }

  #merged(): (SecretStatus & { value?: string })[] {
    const stored = new Map(this.#read().map((entry) => [entry.name, entry]));
    const given = this.#fromEnvironment();
    return [...new Set([...stored.keys(), ...given.keys()])]
      .filter(isSecretName)
      .sort()
      .map((name) => {
        const entry = stored.get(name);
        const listed = (this.#env[HOSTS_PREFIX + name] ?? "")
          .split(",")
          .flatMap((host) => approvedHost(host) ?? []);
        const own = Object.entries(SERVICE_KEYS).flatMap(([key, host]) => (key === name ? [host] : []));
        const source = entry?.value === undefined ? (given.has(name) ? "environment" : null) : "file";
        return {
          name,
          source,
          value: entry?.value ?? given.get(name),
          hosts: [...new Set([...own, ...listed, ...(entry?.hosts ?? [])])],
        };
      });
  }

  all(): ReadonlyMap<string, Secret> {
    return new Map(
      this.#merged().flatMap(({ name, value, hosts }) =>
        value === undefined ? [] : [[name, { value, hosts }]],
      ),
    );
  }

  list(): SecretStatus[] {
    return this.#merged().map(({ name, source, hosts }) => ({ name, source, hosts }));
  }

  /** Sets a value, and adds or withdraws approvals. What is not given stays. */
  update(
    name: string,
    {
      value,
      approve = [],
      withdraw = [],
    }: { value?: string; approve?: readonly string[]; withdraw?: readonly string[] },
  ): Result<null> {
    if (!isSecretName(name))
      return fail(`"${name}" cannot be a secret's name. Use letters, digits and underscores.`);
    if (value?.trim() === "") return fail("The value is empty. Paste the key.");
    if ((value?.length ?? 0) > LONGEST_VALUE)
      return fail(`The value is longer than the limit of ${LONGEST_VALUE} characters.`);
    const bad = [...approve, ...withdraw].find((host) => !approvedHost(host));
    if (bad !== undefined) return fail(`"${bad}" is not a host. Write it like api.example.com.`);
    const [added, removed] = [approve, withdraw].map((hosts) =>
      hosts.flatMap((host) => approvedHost(host) ?? []),
    ) as [string[], string[]];
    this.#change(name, (entry) => ({
      name,
      value: value?.trim() ?? entry.value,
      hosts: [...new Set([...entry.hosts, ...added])].filter((host) => !removed.includes(host)),
    }));
    return succeed(null);
  }

  renew(name: string, value: string): void {
    this.update(name, { value });
  }

  remove(name: string): void {
    this.#change(name, () => undefined);
  }

  /** A model's API key is stored per host, so changing the base URL never sends it to another. No project can name it. */
  modelKey(baseUrl: string): string | undefined {
    const host = approvedHost(baseUrl);
    const stored = this.#read().find(({ name }) => name === MODEL_PREFIX + String(host))?.value;
    return (
      stored ??
      (this.#env.CALLBOARD_MODEL_KEY || (host === "api.openai.com" ? this.#env.OPENAI_API_KEY : undefined))
    );
  }

  /** An empty API key deletes the stored one. */
  setModelKey(baseUrl: string, apiKey: string): void {
    this.#change(MODEL_PREFIX + String(approvedHost(baseUrl)), (entry) =>
      apiKey.trim() === "" ? undefined : { ...entry, value: apiKey.trim() },
    );
  }
}
