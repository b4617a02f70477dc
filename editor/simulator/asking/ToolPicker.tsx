import { Wrench } from "lucide-react";
import { useMemo, useState, type ReactElement } from "react";
import type { Json } from "../../../utils/json.ts";
import { parametersOf, readArguments, sampleArguments } from "../../../engine/kinds/tool-arguments.ts";
import type { Answer } from "../../../engine/call/request.ts";
import { toolWords } from "../../../engine/call/tool-words.ts";
import type { OfferedTool } from "../../../engine/kinds/offered-tools.ts";
import type { CallProps } from "../../run/props.ts";
import { Button } from "../../ui/Button.tsx";
import { InPageForm } from "../../ui/InPageForm.tsx";
import { toolsOnOffer } from "../look-ahead.ts";
import { parameterWords } from "../wording.ts";
import { AnswerField, YES_OR_NO } from "./AnswerField.tsx";
import { argumentFrom, argumentText, type Typed } from "./typed-values.ts";

interface Props extends CallProps {
  label: string;
  onCall: (call: Answer) => void;
}

function ArgumentsForm({ tool, onCall }: Pick<Props, "onCall"> & { tool: OfferedTool }): ReactElement {
  const [typed, setTyped] = useState<Typed>(
    () =>
      new Map(
        Object.entries(sampleArguments(tool)).map(([name, value]) => [name, argumentText(value ?? null)]),
      ),
  );
  const parameters = parametersOf(tool);
  const given = Object.fromEntries(
    parameters.flatMap(({ name, schema }) => {
      const text = typed.get(name) ?? "";
      return text.trim() === "" ? [] : [[name, argumentFrom(schema, text)]];
    }),
  );
  const read = readArguments(tool, given);
  return (
    <InPageForm
      className="ask-form ask-card"
      aria-label={`Inputs of ${toolWords(tool.name)}`}
      ref={showInFull}
      onSubmit={() => onCall({ tool: tool.name, arguments: given })}
    >
      {parameters.map(({ name, schema, required }) => {
        const choices = Array.isArray(schema.enum) ? (schema.enum as Json[]).map(argumentText) : undefined;
        return (
          <AnswerField
            key={name}
            open
            name={name}
            kind={parameterWords(schema, required)}
            description={typeof schema.description === "string" ? schema.description : choices?.join(", ")}
            choices={schema.type === "boolean" ? YES_OR_NO : choices}
            placeholder="Left out"
            value={typed.get(name) ?? ""}
            onChange={(text) => setTyped(new Map(typed).set(name, text))}
          />
        );
      })}
      {!read.ok && <p className="ask-fault">The agent will be told: {read.message}</p>}
      <div className="ask-row">
        <Button type="submit" variant="primary">
          {read.ok ? "Use the tool" : "Send it anyway"}
        </Button>
      </div>
    </InPageForm>
  );
}

function showInFull(form: HTMLElement | null): void {
  form?.scrollIntoView({ block: "nearest" });
}

/** A tool that takes no arguments is called at once. */
export function ToolPicker({ program, state, label, onCall }: Props): ReactElement {
  const tools = useMemo(() => toolsOnOffer(program, state), [program, state]);
  const [picked, setPicked] = useState<string>();
  const open = tools.find(({ name }) => name === picked);
  return (
    <>
      <div className="ask-row" role="group" aria-label="Tools">
        <span className="ask-label">{label}</span>
        {tools.map((tool) => {
          const asks = parametersOf(tool).length > 0;
          return (
            <Button
              key={tool.name}
              size="small"
              icon={<Wrench />}
              title={tool.description}
              aria-expanded={asks ? tool === open : undefined}
              onClick={() =>
                asks
                  ? setPicked(tool === open ? undefined : tool.name)
                  : onCall({ tool: tool.name, arguments: {} })
              }
            >
              {toolWords(tool.name)}
            </Button>
          );
        })}
      </div>
      {open && <ArgumentsForm key={open.name} tool={open} onCall={onCall} />}
    </>
  );
}
