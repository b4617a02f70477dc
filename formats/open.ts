import { isJsonObject, type Json } from "../utils/json.ts";
import { isProjectFile } from "../engine/document/load.ts";
import type { Project } from "../engine/document/project.ts";
import { fail, succeed, type Result } from "../utils/result.ts";
import { cutText } from "../utils/text.ts";
import { missingParts, type Imported, type Missing } from "./format.ts";
import { apiKeysNote, openProject, withinLimits, withoutApiKeys } from "./open-project.ts";
import { parseText } from "./parse-text.ts";

export interface Opened extends Imported {
  /** "callboard", or the id of the vendor's format. */
  format: string;
  missing: Missing[];
  /** The names of the secrets to enter. */
  secrets: string[];
}

function opened(format: string, { project, notes }: Imported): Result<Opened> {
  const secrets = project.secrets.map(({ name }) => name);
  return succeed({ project, format, notes, missing: missingParts(project), secrets });
}

function describeContent(file: Json): string {
  if (Array.isArray(file)) return file.length === 0 ? "an empty list" : "a list with no flow in it";
  if (!isJsonObject(file)) return "a single value";
  const keys = Object.keys(file).map((key) => JSON.stringify(cutText(key, 24)));
  if (keys.length === 0) return "an empty object";
  return `${keys.slice(0, 5).join(", ")}${keys.length > 5 ? " and more" : ""} at its top level`;
}

async function importFile(file: Json, fileName: string, into?: Project): Promise<Result<Opened>> {
  const [{ SOURCES }, { hideSecrets }] = await Promise.all([import("./sources.ts"), import("./secrets.ts")]);
  const source = SOURCES.find((candidate) => candidate.recognises(file));
  if (!source) {
    const known = SOURCES.map(({ label }) => label).join(", ");
    return fail(
      `The file is not a call flow that Callboard knows: it holds ${describeContent(file)}. Open a Callboard project, or a file exported from ${known}.`,
    );
  }
  const importer = await source.load();
  const known = into?.secrets.map(({ name }) => name) ?? [];
  const hidden = hideSecrets(file, known);
  const name = fileName.replace(/^.*[\\/]/, "").replace(/\.\w+$/, "");
  const read = into ? importer.add?.(into, hidden.file, name) : importer.read(hidden.file, name);
  if (!read) return fail(`A file from ${source.label} cannot be added to a project. Open it by itself.`);
  if (!read.ok) return read;

  const { project, notes } = read.value;
  const listed = new Set(project.secrets.map((secret) => secret.name));
  const added = hidden.secrets.filter((secret) => !listed.has(secret.name));
  // Refuse now a project that could not be reopened after saving.
  const loaded = openProject({ ...project, secrets: [...project.secrets, ...added] });
  if (!loaded.ok) return loaded;
  const keys = apiKeysNote(added.map((secret) => secret.name));
  return opened(source.id, { ...loaded.value, notes: [...notes, ...keys, ...loaded.value.notes] });
}

export const OWN_FAULT = "Callboard ran into a fault of its own while reading the file:";

async function withFile(text: string, use: (file: Json) => Promise<Result<Opened>>): Promise<Result<Opened>> {
  try {
    const parsed = await parseText(text);
    return parsed.ok ? await use(parsed.value) : parsed;
  } catch (error) {
    return fail(`${OWN_FAULT} ${(error as Error).message}`);
  }
}

/** Reads a project, or any format that is imported, by its content. It never throws. `pause` lets a page paint between stages. */
export function openFile(
  text: string,
  fileName: string,
  pause?: () => Promise<void>,
): Promise<Result<Opened>> {
  return withFile(text, async (file) => {
    await pause?.();
    if (!isProjectFile(file)) return importFile(file, fileName);
    const read = withoutApiKeys(file);
    await pause?.();
    const loaded = withinLimits(read);
    return loaded.ok ? opened("callboard", loaded.value) : loaded;
  });
}

/** Fills stand-ins from a file that the project only refers to, such as a shared component. It never throws. */
export function addReferencedFile(project: Project, text: string, fileName: string): Promise<Result<Opened>> {
  return withFile(text, async (file) =>
    isProjectFile(file)
      ? fail("This is a Callboard project. Add the file that the vendor exported instead.")
      : importFile(file, fileName, project),
  );
}
