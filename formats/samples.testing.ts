import { existsSync, readdirSync, readFileSync } from "node:fs";
import type { ProjectContext } from "../engine/kinds/kind.ts";
import { Explorer } from "../engine/review/explore/explorer.ts";
import { traceOf } from "../engine/run/run.ts";
import { catalog } from "../nodes/index.ts";
import { exportProject, type TargetId } from "./export.ts";
import { openFile } from "./open.ts";

const REAL_FLOWS = "../shared/real-flows";

function filesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).map((name) => `${folder}/${name}`) : [];
}

export const FIXTURES = [
  "elevenlabs/clinic.fixture.json",
  "vapi/squad.fixture.json",
  "vapi/workflow.fixture.json",
  "pipecat/pizza.fixture.yaml",
].map((name) => `formats/${name}`);
export const EXAMPLES = filesIn("public/examples").filter((name) => name.endsWith(".callboard.json"));
/** Empty where the published flows are not beside the checkout. */
export const PUBLISHED = ["retell", "elevenlabs", "vapi-squad", "vapi-workflow", "pipecat"].flatMap(
  (folder) => filesIn(`${REAL_FLOWS}/${folder}`),
);

export async function contextFrom(text: string): Promise<ProjectContext> {
  const opened = await openFile(text, "flow.json");
  if (!opened.ok) throw new Error(opened.message);
  return { project: opened.value.project, catalog };
}

export function contextAt(path: string): Promise<ProjectContext> {
  return contextFrom(readFileSync(path, "utf8"));
}

/** A draft's main file, parsed and as text, and each step's fidelity. */
export async function drafted(ctx: ProjectContext, target: TargetId) {
  const exported = await exportProject(ctx, target, { draft: true });
  const text = exported.files[0]?.text ?? "";
  const fidelity = Object.fromEntries(exported.report.map((line) => [line.step, line.fidelity]));
  return { ...exported, text, fidelity, json: target === "mermaid" ? undefined : JSON.parse(text) };
}

/** How the explorer's calls end when the flow ends them: who is dialled, or the agent's last exact words. */
export function endingsOf(ctx: ProjectContext): string[] {
  const explorer = new Explorer(ctx);
  explorer.run();
  const endings = explorer.tree.nodes.flatMap(({ state }) => {
    const reason = state.context.ending?.reason;
    if (reason !== "agent_hangup" && reason !== "call_transfer") return [];
    const last = traceOf(state).findLast(
      (entry) =>
        entry.type === "leg" ||
        (reason === "agent_hangup" && entry.type === "said" && entry.who === "agent" && !entry.placeholder),
    );
    return [`${reason}: ${last?.type === "leg" ? last.to : last?.type === "said" ? last.text : ""}`];
  });
  return [...new Set(endings)].sort();
}
