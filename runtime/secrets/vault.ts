import { isJsonObject, type Json } from "../../utils/json.ts";
import type { Answer } from "../../engine/call/request.ts";
import { WeakCache } from "../../utils/weak-cache.ts";
import { Fault } from "../connector.ts";

export interface Secret {
  value: string;
  /** The approved hosts: `api.example.com` for https, and `http://127.0.0.1:8080` otherwise. */
  hosts: readonly string[];
}

/** A store of secrets. */
export interface Secrets {
  /** Results are cached by identity, so return a new map on any change and never mutate one. */
  all(): ReadonlyMap<string, Secret>;
  /** Stores a new value that a service issued, such as a rotated refresh token. */
  renew?(name: string, value: string): void;
}

export function fixedSecrets(secrets: Readonly<Record<string, Secret>>): Secrets {
  const all = new Map(Object.entries(secrets));
  return { all: () => all };
}

export const NO_SECRETS = fixedSecrets({});

const HIDDEN = "[secret]";
/** The shortest values to scrub, since shorter ones would match ordinary text. Lower for a value that this request sent. */
const SHORTEST = { stored: 8, sent: 4 };

/** For each of base64's three alignments, the part of the encoding that does not depend on the surrounding bytes. */
function base64Cores(bytes: Buffer): string[] {
  return [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString("base64")
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
}

/** The encodings in which a service may echo a value. */
function formsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  const base64 = [bytes.toString("base64"), ...base64Cores(bytes)].filter((form) => form.length >= 8);
  const json = JSON.stringify(value).slice(1, -1);
  const percent = encodeURIComponent(bytes.toString());
  const inUrl = [
    percent,
    percent.replaceAll("%2F", "/"),
    new URLSearchParams({ v: value }).toString().slice(2),
  ];
  return [
    value,
    json,
    json.replaceAll("/", "\\/"),
    value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;"),
    bytes.toString("hex"),
    ...inUrl.flatMap((form) => [
      form,
      form.replace(/%../g, (code) => code.toLowerCase()),
      encodeURIComponent(form),
    ]),
    ...base64.flatMap((form) => [form, form.replaceAll("+", "-").replaceAll("/", "_")]),
  ];
}

/** Longest first, so that replacing one never breaks up a longer one that contains it. */
function formsToScrub(secrets: ReadonlyMap<string, Secret>, sent: Iterable<string> = []): string[] {
  const stored = [...secrets.values()]
    .map(({ value }) => value)
    .filter(({ length }) => length >= SHORTEST.stored);
  return [...new Set([...stored, ...sent].flatMap(formsOf))].sort((a, b) => b.length - a.length);
}

/** For the usual request, which has revealed no secret. */
const storedForms = new WeakCache<ReadonlyMap<string, Secret>, string[]>();

/** One request's access to secrets: reveals one only for an approved host, and scrubs it from the answer. */
export class Vault {
  readonly #secrets: Secrets;
  readonly #hidden = new Set<string>();
  #all: ReadonlyMap<string, Secret> | undefined;
  #forms: string[] | undefined;

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
  }

  #known(): ReadonlyMap<string, Secret> {
    if (!this.#all) {
      // Set first, so that an unreadable store throws once, and not again while its error is scrubbed.
      this.#all = new Map();
      this.#all = this.#secrets.all();
    }
    return this.#all;
  }

  has(name: string): boolean {
    return this.#known().has(name);
  }

  /** Throws unless its owner approved every one of `hosts`. */
  reveal(name: string, hosts: readonly string[]): string {
    const secret = this.#known().get(name);
    if (!secret)
      throw new Fault("refused", `The secret ${name} has no value on this machine. Enter it under Secrets.`);
    const barred = hosts.length === 0 ? "this address" : hosts.find((host) => !secret.hosts.includes(host));
    if (barred)
      throw new Fault(
        "refused",
        `The secret ${name} is not approved for ${barred}, so nothing was sent. Approve it under Secrets.`,
      );
    return this.hide(secret.value);
  }

  /** Also scrubs a value derived from a secret, such as an access token. */
  hide(value: string): string {
    if (value.length >= SHORTEST.sent) this.#hidden.add(value);
    this.#forms = undefined;
    return value;
  }

  renew(name: string, value: string): void {
    this.#secrets.renew?.(name, this.hide(value));
  }

  scrub(text: string): string {
    this.#forms ??=
      this.#hidden.size === 0
        ? storedForms.get(this.#known(), formsToScrub)
        : formsToScrub(this.#known(), this.#hidden);
    return this.#forms.reduce((rest, form) => rest.replaceAll(form, HIDDEN), text);
  }

  #scrubJson(value: Json | undefined): Json | undefined {
    if (typeof value === "string") return this.scrub(value);
    if (typeof value === "number") return this.scrub(String(value)) === HIDDEN ? HIDDEN : value;
    if (Array.isArray(value)) return (value as Json[]).map((item) => this.#scrubJson(item) ?? null);
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [this.scrub(key), this.#scrubJson(item)]),
    );
  }

  /** Ids of outcomes, exits and tools come from the project, and stay as they are. */
  scrubAnswer(answer: Answer): Answer {
    const scrubbed: Record<string, unknown> = { ...answer };
    for (const key of ["text", "arguments", "values", "data", "error"] as const) {
      if (answer[key] !== undefined) scrubbed[key] = this.#scrubJson(answer[key]);
    }
    return scrubbed;
  }
}
