import { isJsonObject, type Json } from "../../utils/json.ts";
import type { Answer } from "../../engine/call/request.ts";
import { Fault } from "../connector.ts";

export interface Secret {
  value: string;
  /** Where its owner lets it go: `api.example.com` for https, and `http://127.0.0.1:8080` otherwise. */
  hosts: readonly string[];
}

/** Where secrets are kept. */
export interface Secrets {
  /** A map that has been given out must not change: give a new one. */
  all(): ReadonlyMap<string, Secret>;
  /** Stores a new value that a service issued, as when it replaces a refresh token. */
  renew?(name: string, value: string): void;
}

export function fixedSecrets(secrets: Readonly<Record<string, Secret>>): Secrets {
  const all = new Map(Object.entries(secrets));
  return { all: () => all };
}

export const NO_SECRETS = fixedSecrets({});

const HIDDEN = "[secret]";
/** Shorter values would match ordinary text. One that was just sent is worth hiding at a shorter length. */
const SHORTEST = { kept: 8, sent: 4 };

/** The part of a value's base64 that is the same whatever stands around it, at each of the three offsets. */
function base64Cores(bytes: Buffer): string[] {
  return [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString("base64")
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
}

/** A value as a service may echo it. */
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

/** What is hidden from a request that revealed nothing, for as long as a store gives the same list. */
const usualForms = new WeakMap<object, string[]>();

/** The secrets as one request sees them: it hands one out only for an approved host, and then hides it. */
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
      // Set first, so that a store that cannot be read fails the request and not also the scrubbing of its error.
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

  /** Also hides something made from a secret, such as an access token. */
  hide(value: string): string {
    if (value.length >= SHORTEST.sent) this.#hidden.add(value);
    this.#forms = undefined;
    return value;
  }

  renew(name: string, value: string): void {
    this.#secrets.renew?.(name, this.hide(value));
  }

  scrub(text: string): string {
    const usual = this.#hidden.size === 0;
    if (usual) this.#forms ??= usualForms.get(this.#known());
    if (!this.#forms) {
      const kept = [...this.#known().values()]
        .map(({ value }) => value)
        .filter(({ length }) => length >= SHORTEST.kept);
      this.#forms = [...new Set([...kept, ...this.#hidden].flatMap(formsOf))].sort(
        (a, b) => b.length - a.length,
      );
      if (usual) usualForms.set(this.#known(), this.#forms);
    }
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
