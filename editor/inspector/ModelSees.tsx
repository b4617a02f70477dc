import { type ReactElement, useState } from "react";
import type { Channel, Step } from "../../engine/document/project.ts";
import type { AgentProfile, ProjectContext } from "../../engine/kinds/kind.ts";
import { startingContext } from "../../engine/machine/begin.ts";
import { modelView, type ModelView } from "../../engine/run/model-view.ts";
import { CallPlan } from "../../engine/kinds/behaviour/plan.ts";
import { useBehaviour } from "../state/document.ts";
import { Collapsible } from "../ui/Collapsible.tsx";
import { Segmented } from "../ui/Segmented.tsx";
import { useAgentAt, sampleCall } from "./tool-standing.ts";

const CHANNELS = [
  { value: "phone", label: "Phone" },
  { value: "chat", label: "Chat" },
] as const;

/** The view of a call that has just arrived at the step. A variable with no starting value shows as its name. */
function viewAt(ctx: ProjectContext, step: Step, agent: AgentProfile, channel: Channel): ModelView {
  const plan = new CallPlan(ctx);
  const context = startingContext(plan, sampleCall(channel, "inbound"));
  const names = Object.fromEntries([...plan.variables.keys()].map((name) => [name, `{{${name}}}`]));
  const language = agent.languages[0]?.language ?? "";
  const leg = {
    ...context.leg,
    step: step.id,
    agent: agent.id,
    language,
    variables: { ...names, ...context.leg.variables },
  };
  return modelView({ plan }, { context: { ...context, leg } });
}

export function ModelSees({ step }: { step: Step }): ReactElement {
  const ctx = useBehaviour();
  const agent = useAgentAt(ctx, step);
  const [channel, setChannel] = useState<Channel>(agent?.channels[0] ?? "phone");
  if (!agent)
    return (
      <p className="field-help">No agent has the call here yet. Link an Agent step ahead of this one.</p>
    );
  const { system, tools, withheld } = viewAt(ctx, step, agent, channel);
  return (
    <>
      <Segmented label="Channel" size="small" value={channel} options={CHANNELS} onChange={setChannel} />
      <p className="field-help">On an incoming call that begins now. The conversation so far follows this.</p>
      <pre className="model-text" dir="auto">
        {system}
      </pre>
      {tools.length === 0 && <p className="field-help">It is offered no tools.</p>}
      {tools.map(({ name, description, parameters }) => (
        <Collapsible key={name} title={<code className="truncate">{name}</code>}>
          <pre className="model-text" dir="auto">
            {description}
          </pre>
          <pre className="model-text">{JSON.stringify(parameters, null, 2)}</pre>
        </Collapsible>
      ))}
      {withheld.map(({ label, reason }, index) => (
        <p className="field-help" key={index}>
          {label} is not offered: {reason}
        </p>
      ))}
    </>
  );
}
