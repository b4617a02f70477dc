import { isJsonObject, valueAt } from "../../utils/json.ts";

/** Keys that their issuers mark, so that they can be told in any field with nothing around them to go by. */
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

export function hasKnownKey(text: string): boolean {
  return text.search(KNOWN_SHAPE) >= 0;
}

/** `value` with each such key replaced. What it shares with `checked` is passed over, and what has no key is not copied. */
export function replaceKnownKeys<T>(value: T, replace: (key: string) => string, checked?: unknown): T {
  if (value === checked) return value;
  if (typeof value === "string") return value.replace(KNOWN_SHAPE, (key) => replace(key)) as T;
  if (Array.isArray(value)) {
    const before: unknown[] = Array.isArray(checked) ? checked : [];
    const shared = new Set(before.filter((item, at) => item !== value[at]));
    const items = value.map((item: unknown, at) =>
      item === before[at] || shared.has(item) ? item : replaceKnownKeys(item, replace, before[at]),
    );
    return items.every((item, at) => item === value[at]) ? value : (items as T);
  }
  if (!isJsonObject(value)) return value;
  let copy: T = value;
  for (const [name, inner] of Object.entries(value)) {
    const replaced = replaceKnownKeys(inner, replace, valueAt(checked, [name]));
    if (replaced !== inner) copy = { ...copy, [name]: replaced };
  }
  return copy;
}
