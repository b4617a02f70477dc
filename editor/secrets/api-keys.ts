import { freeName } from "../../utils/unique-names.ts";
import {
  replacePlaceholders,
  secretPlaceholder,
  secretsIn,
  toVariableName,
} from "../../expression-lang/index.ts";
import type { Json } from "../../utils/json.ts";
import type { Project } from "../../engine/document/project.ts";
import { succeed, type Result } from "../../utils/result.ts";
import { declareSecret } from "../../engine/edits/variables.ts";
import { hideSecrets } from "../../formats/secrets.ts";
import { currentContext } from "../state/document.ts";
import { localServer } from "../browser/local-server.ts";
import { changeSecret, readSecrets } from "./store.ts";

export function holdsApiKey(settings: Json): boolean {
  return hideSecrets(settings).byApiKey.size > 0;
}

/** A test response as a sample. Samples are saved in the project, so anything like an API key is redacted. */
export function withoutApiKeys(response: Json): string {
  const { file } = hideSecrets(response);
  const text = typeof file === "string" ? file : JSON.stringify(file, null, 2);
  return replacePlaceholders(text, ({ type }, written) => (type === "secret" ? "[secret]" : written));
}

export interface Moved<T> {
  /** With a secret reference in place of each API key. */
  settings: T;
  declare: (project: Project) => Project;
}

/**
 * Stores each API key as a secret approved for `hosts`, under an unused name, so that no other project's secret is
 * overwritten. Without a local server, the values are dropped and only the names are declared.
 */
export async function moveApiKeys<T extends Json>(
  settings: T,
  owner: string,
  hosts: readonly string[],
): Promise<Result<Moved<T>>> {
  const kept = localServer ? await readSecrets() : succeed({ secrets: [] });
  if (!kept.ok) return kept;
  const taken = new Set([...kept.value.secrets, ...currentContext().project.secrets].map(({ name }) => name));
  const { file, byApiKey } = hideSecrets(settings);
  const stem = `${toVariableName(owner.trim().toLowerCase().slice(0, 60) || "api")}_key`;
  const renamed = new Map<string, string>();
  for (const [value, found] of byApiKey) {
    const name = freeName(stem, (each) => taken.has(each), "_");
    taken.add(name);
    renamed.set(found.name, name);
    const stored = localServer && (await changeSecret(name, { value, approve: hosts }));
    if (stored?.ok === false) return stored;
  }
  const text = replacePlaceholders(JSON.stringify(file), ({ type, name }, written) =>
    type === "secret" ? secretPlaceholder(renamed.get(name) ?? name) : written,
  );
  return succeed({
    settings: JSON.parse(text) as T,
    declare: (project) => secretsIn(text).reduce(declareSecret, project),
  });
}
