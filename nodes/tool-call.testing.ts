import type { ProjectDraft } from "../engine/document/project.ts";
import type { ProjectContext } from "../engine/kinds/kind.ts";
import type { CallSetup } from "../engine/call/state.ts";
import { fixed, contextOf, ScriptedCall, step, words } from "./scripted-call.testing.ts";

export function tool(kind: string, config: object = {}, more: object = {}): object {
  return { id: kind, kind, config, ...more };
}

/** An agent, `desk`, that can end the call or hand it to `second`. Both hold these tools. */
export function contextWithTools(
  tools: object[],
  more: Partial<ProjectDraft> = {},
  agent: object = {},
): ProjectContext {
  const config = { greeting: fixed("Hello"), ...agent };
  const conditions = [words("done"), words("pass")];
  return contextOf(
    [
      step("desk", "agent", config, { done: "bye", pass: "second" }, { conditions, tools }),
      step("second", "agent", config, { done: "bye", pass: "desk" }, { conditions, tools }),
      step("bye", "end"),
    ],
    more,
  );
}

export function callWithTools(
  tools: object[],
  setup: Partial<CallSetup> = {},
  more: Partial<ProjectDraft> = {},
): ScriptedCall {
  return new ScriptedCall(contextWithTools(tools, more), setup);
}

export function toolNames(call: ScriptedCall): string[] {
  return call.view.tools.map(({ name }) => name);
}

export function whyWithheld(call: ScriptedCall): string[] {
  return call.view.withheld.map(({ reason }) => reason);
}

/** How the last tool call turned out. */
export function toolOutcome(call: ScriptedCall): string | undefined {
  return call.entries("result").at(-1)?.outcome;
}
