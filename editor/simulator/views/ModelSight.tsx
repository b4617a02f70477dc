import { useMemo, useState, type ReactElement } from "react";
import { parametersOf } from "../../../engine/kinds/tool-arguments.ts";
import { modelView, type ModelMessage } from "../../../engine/run/model-view.ts";
import type { OfferedTool } from "../../../engine/kinds/offered-tools.ts";
import type { CallProps } from "../../run/props.ts";
import { Button } from "../../ui/Button.tsx";
import { Collapsible } from "../../ui/Collapsible.tsx";
import { parameterWords } from "../wording.ts";

const WINDOW = 60;
const ROLES = {
  user: "Person",
  assistant: "Agent",
  note: "Note",
  "tool-call": "Tool used",
  "tool-result": "Tool result",
};

function textOf(message: ModelMessage): string {
  if (message.role === "tool-call") return `${message.name} ${JSON.stringify(message.arguments)}`;
  return message.role === "tool-result" ? `${message.name}: ${message.text}` : message.text;
}

function Tool({ tool }: { tool: OfferedTool }): ReactElement {
  const parameters = parametersOf(tool);
  return (
    <Collapsible title={<code>{tool.name}</code>} hint={parameters.map(({ name }) => name).join(", ")}>
      <p className="call-prose">{tool.description}</p>
      {parameters.length > 0 && (
        <>
          <dl className="call-values">
            {parameters.map(({ name, schema, required }) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd>
                  {typeof schema.description === "string" && schema.description}{" "}
                  <small>{parameterWords(schema, required)}</small>
                </dd>
              </div>
            ))}
          </dl>
          <pre className="call-code">{JSON.stringify(tool.parameters, null, 2)}</pre>
        </>
      )}
    </Collapsible>
  );
}

/** Exactly what a model would be given at this snapshot. */
export function ModelSight({ program, state }: CallProps): ReactElement {
  const { system, messages, tools, withheld } = useMemo(() => modelView(program, state), [program, state]);
  const [limit, setLimit] = useState(WINDOW);
  const { request, leg, held } = state.context;
  const skipped = Math.max(0, messages.length - limit);
  return (
    <div className="call-view">
      {leg.agent === null && !held && (
        <p className="muted">No agent has the call yet, so no model is asked anything.</p>
      )}
      <section aria-label="Prompt">
        <h3 className="section-title">Prompt</h3>
        <p className="call-code call-prose" dir="auto">
          {system}
        </p>
      </section>
      {request && "prompt" in request && request.prompt && (
        <section aria-label="Asked to write">
          <h3 className="section-title">Asked to write</h3>
          <p className="call-code call-prose" dir="auto">
            {request.prompt}
          </p>
        </section>
      )}
      <section aria-label="Tools offered">
        <h3 className="section-title">Tools offered</h3>
        {tools.length === 0 && <p className="muted">None.</p>}
        <div>
          {tools.map((tool) => (
            <Tool key={tool.name} tool={tool} />
          ))}
        </div>
      </section>
      {withheld.length > 0 && (
        <section aria-label="Tools withheld">
          <h3 className="section-title">Tools withheld</h3>
          <dl className="call-values" data-plain>
            {withheld.map(({ label, reason }, index) => (
              <div key={index}>
                <dt>{label}</dt>
                <dd>{reason}</dd>
              </div>
            ))}
          </dl>
        </section>
      )}
      <section aria-label="History">
        <h3 className="section-title">History</h3>
        {leg.sees.from > 0 && !held && (
          <p className="muted">
            This agent sees only what was carried over at the hand-off, and what followed.
          </p>
        )}
        {messages.length === 0 && <p className="muted">Nothing yet.</p>}
        {skipped > 0 && (
          <Button size="small" onClick={() => setLimit(limit + WINDOW)}>
            Show earlier messages ({skipped})
          </Button>
        )}
        <dl className="call-values" data-plain data-narrow>
          {messages.slice(skipped).map((message, index) => (
            <div key={skipped + index}>
              <dt>{ROLES[message.role]}</dt>
              <dd dir="auto">{textOf(message)}</dd>
            </div>
          ))}
        </dl>
      </section>
    </div>
  );
}
