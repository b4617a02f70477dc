import { loadProject } from "../../engine/document/load.ts";
import type { Project } from "../../engine/document/project.ts";
import { readJson } from "../../engine/document/read-json.ts";
import { fail, type Result } from "../../utils/result.ts";

export const FIRST_TEMPLATE = "dental-line.callboard.json";

/** An entry of examples/index.json, which the build makes from public/examples. */
export interface Template {
  file: string;
  name: string;
  description: string;
  steps: number;
  /** Each kind of step in it, once. */
  kinds: string[];
}

async function fetchExample(file: string): Promise<Result<unknown>> {
  const text = await fetch(`examples/${encodeURIComponent(file)}`)
    .then((response) => (response.ok ? response.text() : undefined))
    .catch(() => undefined);
  return text === undefined
    ? fail("The templates could not be loaded. Check your connection and try again.")
    : readJson(text);
}

export function listTemplates(): Promise<Result<Template[]>> {
  return fetchExample("index.json") as Promise<Result<Template[]>>;
}

export async function readTemplate(file: string): Promise<Result<Project>> {
  const json = await fetchExample(file);
  return json.ok ? loadProject(json.value) : json;
}
