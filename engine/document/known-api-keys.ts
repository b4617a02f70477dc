import { WeakCache } from "../../utils/weak-cache.ts";

/** API keys with an issuer's prefix, which can be recognised in any text without context. */
export const KNOWN_SHAPE = new RegExp(
  `(?<![\\w-])(?:${[
    "sk-(?=[\\w-]{0,200}\\d)[\\w-]{20,}",
    "(?:sk|rk|cal)_(?:live|test)_\\w{8,}",
    "(?:sk|key|whsec|gsk|sb_secret)_(?=[A-Za-z]{0,200}\\d)[A-Za-z0-9]{24,}",
    "(?:gh[pousr]|github_pat)_\\w{20,}",
    "xox[abprs]-[\\w-]{10,}",
    "AKIA[A-Z0-9]{16}",
    "AIza[\\w-]{35}",
    "SG\\.[\\w-]{16,}\\.[\\w-]{16,}",
    "pat[A-Za-z0-9]{14}\\.[a-f0-9]{64}",
    "(?:pit|pat-[a-z]{2}\\d)-[a-f0-9-]{36}",
    "eyJ[\\w-]{8,}\\.[\\w-]{8,}\\.[\\w-]{8,}",
  ].join("|")})|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]+-----END [A-Z ]{0,20}PRIVATE KEY-----`,
  "g",
);

const scans = new WeakCache<object, boolean>();

function scanMembers(container: object): boolean {
  return Object.values(container).some(hasKnownApiKey);
}

/** Whether a text, or any text inside a JSON value, holds an API key of a known shape. */
export function hasKnownApiKey(value: unknown): boolean {
  if (typeof value === "string") return value.search(KNOWN_SHAPE) >= 0;
  if (typeof value !== "object" || value === null) return false;
  return scans.get(value, scanMembers);
}

/** `value` with each such API key replaced. Subtrees without one are shared. */
export function replaceKnownApiKeys<T>(value: T, replace: (apiKey: string) => string): T {
  if (!hasKnownApiKey(value)) return value;
  if (typeof value === "string") return value.replace(KNOWN_SHAPE, (apiKey) => replace(apiKey)) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => replaceKnownApiKeys(item, replace)) as T;
  const entries = Object.entries(value as object);
  return Object.fromEntries(entries.map(([name, inner]) => [name, replaceKnownApiKeys(inner, replace)])) as T;
}
