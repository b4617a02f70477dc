import { setTimeout as sleep } from "node:timers/promises";
import type { Json } from "../utils/json.ts";
import type { ProjectDraft, Project } from "../engine/document/project.ts";
import { fixed, contextOf, step, words, type StepDraft } from "../nodes/scripted-call.testing.ts";
import { fixedSecrets, loadRuntime, orThrow } from "./index.ts";
import type {
  CallDetails,
  CallHooks,
  Completion,
  LiveCall,
  Model,
  Runtime,
  RuntimeOptions,
} from "./index.ts";
import { CHOOSE_TOOL } from "./model/agent.ts";

export const projectOf = (steps: StepDraft[], more: Partial<ProjectDraft> = {}): Project =>
  contextOf(steps, more).project;

/** An agent, `desk`, whose one condition leads to the first of `steps`. */
export function deskThen(
  steps: StepDraft[],
  more: Partial<ProjectDraft> = {},
  tools: object[] = [],
): Project {
  const config = { prompt: "Help.", greeting: fixed("Hello.") };
  return projectOf(
    [
      step("desk", "agent", config, { go: steps[0]?.id ?? "" }, { conditions: [words("go")], tools }),
      ...steps,
    ],
    more,
  );
}

/** A caller who says "go" takes the first exit, and one who says `use TOOL {…}` has that tool called. */
export const obedientModel: Model = {
  async complete({ messages, mustUseTool }, _signal, onText): Promise<Completion> {
    const last = messages.findLast(({ role }) => role !== "note");
    const said = last?.role === "user" ? last.text : "";
    if (!mustUseTool) {
      const text = last?.role === "tool-result" ? last.text : "I see.";
      for (const piece of text.split(/(?= )/)) onText?.(piece);
      return { text };
    }
    const [, name, given = "{}"] = /^use (\w+)(?: (.*))?/.exec(said) ?? [];
    if (name) return { text: "", call: { name, arguments: JSON.parse(given) as Json } };
    return { text: "", call: { name: CHOOSE_TOOL, arguments: { condition: said === "go" ? "1" : "none" } } };
  },
};

export async function runtimeFor(project: Project | string, options: RuntimeOptions = {}): Promise<Runtime> {
  return orThrow(await loadRuntime(project, { model: obedientModel, secrets: fixedSecrets({}), ...options }));
}

/** Polls with `node:timers/promises`, which fake timers leave alone. */
export async function until(holds: () => unknown): Promise<void> {
  do await sleep(1);
  while (!holds());
}

export const listening = (call: LiveCall): Promise<void> =>
  until(() => (call.waitingFor?.type ?? "listen") === "listen");

export interface Ringing {
  call: LiveCall;
  said: string[];
  /** Says this, waits for the caller's next turn, and gives the agent's last line. */
  turn(text: string): Promise<string | undefined>;
}

export async function ringUp(
  runtime: Runtime,
  more: Partial<CallDetails & CallHooks> = {},
): Promise<Ringing> {
  const said: string[] = [];
  const call = orThrow(await runtime.startCall({ voice: { say: (text) => void said.push(text) }, ...more }));
  await listening(call);
  const turn = async (text: string): Promise<string | undefined> => {
    call.hear(text);
    await listening(call);
    return said.at(-1);
  };
  return { call, said, turn };
}
