import { parse } from "node:path";
import { counted } from "../../utils/text.ts";
import { compare } from "../../engine/review/compare.ts";
import { readFlow } from "../files.ts";
import { paint, printable, type Outcome } from "../outcome.ts";

const MARKS = { added: ["green", "+"], removed: ["red", "-"], changed: ["yellow", "~"] } as const;

export async function diffCommand(oldFile: string, newFile: string): Promise<Outcome> {
  // An import with no name of its own takes the file's name, which must not show as a change.
  const [old, now] = [await readFlow(oldFile), await readFlow(newFile)];
  const isNamedAfterFile = (path: string, { format, project }: typeof old): boolean =>
    format !== "callboard" && project.name === parse(path).name;
  const name =
    isNamedAfterFile(oldFile, old) || isNamedAfterFile(newFile, now) ? now.project.name : old.project.name;
  const { changes, changedCalls } = compare({ ...old.ctx, project: { ...old.project, name } }, now.ctx);
  const calls = changedCalls.map(({ before, after, ...call }) => {
    const [was, is] = [before, after].map(({ lines }) =>
      lines.map(({ speaker, text }) => (speaker ? `${speaker}: ${text}` : text)),
    );
    return { ...call, before: was, after: is };
  });
  const lines = [
    ...changes.map(({ type, message }) => `${paint(MARKS[type][0], MARKS[type][1])} ${printable(message)}`),
    ...calls.flatMap(({ name, test, message }) => [
      "",
      `${paint("bold", printable(name))}${test === undefined ? "" : " (a saved test call)"}`,
      `  ${printable(message)}`,
    ]),
    "",
    `${counted(changes.length, "change")}; ${counted(calls.length, "call")} found that now ${calls.length === 1 ? "goes" : "go"} differently.`,
  ];
  const text =
    changes.length === 0
      ? "No changes. Layout, notes, comments and test calls do not count."
      : lines.join("\n");
  return { status: 0, json: { changes, changedCalls: calls }, text };
}
