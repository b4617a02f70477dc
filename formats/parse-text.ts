import type { Json } from "../utils/json.ts";
import { FILE_LIMITS } from "../engine/document/limits.ts";
import { isTooDeep, readJson } from "../engine/document/read-json.ts";
import { fail, succeed, type Result } from "../utils/result.ts";

/** The YAML parser takes about a second for each megabyte. */
const YAML_CHARACTERS = 5_000_000;

/** JSON, or YAML if the text opens as a YAML flow does. A failure names the cause and the position. */
export async function parseText(text: string): Promise<Result<Json>> {
  const isYaml = !/^\s*[[{]/.test(text) && /^\uFEFF?["']?nodes["']? *:/m.test(text);
  if (!isYaml) return readJson(text) as Result<Json>;
  if (text.length > YAML_CHARACTERS)
    return fail(`The file is larger than the limit of ${YAML_CHARACTERS / 1e6} MB for YAML.`);
  const { parseDocument } = await import("yaml");
  try {
    const document = parseDocument(text.replace(/\r\n?/g, "\n"), { merge: true, logLevel: "error" });
    const [mistake] = document.errors;
    if (mistake) throw mistake;
    // Read as plain text, `!include prompt.md` would make the file's name the prompt.
    const tagged = document.warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
    if (tagged)
      return fail(
        `Line ${tagged.linePos?.[0].line} has a YAML tag such as !include, which Callboard cannot follow. Put the text itself there.`,
      );
    const value: unknown = document.toJS();
    if (isTooDeep(value, 0))
      return fail(
        `The file nests values more than ${FILE_LIMITS.nesting} levels deep, which is past the limit.`,
      );
    return succeed(JSON.parse(JSON.stringify(value)) as Json);
  } catch (error) {
    // Later lines quote the file, which may hold an API key.
    const cause = (error as Error).message.split("\n")[0]?.replace(/:$/, "");
    return fail(`The file is not valid YAML: ${cause}.`);
  }
}
