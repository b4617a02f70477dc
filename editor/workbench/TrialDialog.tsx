import { useState, type ReactElement } from "react";
import { cast, type Value } from "../../expression-lang/index.ts";
import { projectVariables } from "../../engine/kinds/variable-scope.ts";
import type { Json, JsonObject } from "../../utils/json.ts";
import type { LibraryTool, Usable } from "../../engine/kinds/operation.ts";
import { parametersOf } from "../../engine/kinds/tool-arguments.ts";
import type { Answer } from "../../engine/call/request.ts";
import { asArgument } from "../../nodes/use-tool/arguments.ts";
import { variablesNeeded } from "../../nodes/use-tool/invocation.ts";
import { asText } from "../../utils/json-text.ts";
import { Labelled, Verdict } from "../live/Labelled.tsx";
import { NEEDS_SERVER } from "../live/server.ts";
import { useProjectContext } from "../state/document.ts";
import { localServer } from "../browser/local-server.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { LackingSecrets } from "../secrets/LackingSecrets.tsx";
import { withoutApiKeys } from "../secrets/api-keys.ts";
import { changeItem } from "./change-item.ts";
import { ModelLink } from "./ModelLink.tsx";
import { ResponseFields } from "./ResponseFields.tsx";
import { runTrial } from "./run-trial.ts";

/** A sample is saved with every edit of the project. */
const LONGEST_SAMPLE = 200_000;

interface Props {
  used: Usable;
  tool: LibraryTool;
  /** The settings that store a sample, for an item that keeps one for each tool. */
  sampleIn?: (config: JsonObject, sample: string) => JsonObject;
  onClose: () => void;
}

export function TrialDialog({
  used,
  tool,
  sampleIn = (_config, sample) => ({ sample }),
  onClose,
}: Props): ReactElement {
  const ctx = useProjectContext();
  const [typed, setTyped] = useState<ReadonlyMap<string, string>>(new Map());
  const [result, setResult] = useState<(Answer & { sample?: string }) | "running">();
  const { item, config, operation } = used;
  const tests = operation.workbench.includes("test");
  const parameters = parametersOf(tool);
  const variables = variablesNeeded(ctx, used);
  const box = (key: string): { value: string; onChange: (text: string) => void } => ({
    value: typed.get(key) ?? "",
    onChange: (text) => setTyped(new Map(typed).set(key, text)),
  });
  const keepSample = (sample: string): void =>
    changeItem("Keep the response as the sample", item.id, (now) => sampleIn(now, sample));

  function variableValue(name: string): [string, Value][] {
    const text = typed.get(`variable ${name}`);
    const { type = "any" } = projectVariables(ctx).get(name) ?? {};
    const value = cast(text ?? "", type === "any" ? "text" : type);
    return text ? [[name, value.ok ? value.value : text]] : [];
  }

  async function run(): Promise<void> {
    setResult("running");
    const given = parameters.flatMap(({ name, schema }): [string, Json][] => {
      const text = typed.get(`argument ${name}`);
      return text ? [[name, asArgument(text, schema)]] : [];
    });
    const trial = {
      tool: tool.name,
      arguments: Object.fromEntries(given),
      variables: Object.fromEntries(variables.flatMap(variableValue)),
      said: typed.get("said"),
    };
    const answer = await runTrial(ctx, item, trial);
    const sample = answer.outcome === "done" ? withoutApiKeys(answer.data ?? null) : undefined;
    setResult({ ...answer, sample });
    // Fingerprint the config that was sent, so that an edit made meanwhile does not count as tested.
    if (tests && sample !== undefined)
      changeItem("Pass Test", item.id, () => ({
        tested: operation.fingerprint?.(config),
        ...(sample.length <= LONGEST_SAMPLE && { sample }),
      }));
  }

  const title = `${tests ? "Test" : "Run"} “${tool.listedAs ?? (item.name || "Unnamed")}”`;
  if (!localServer)
    return (
      <Dialog
        onClose={onClose}
        size="small"
        title={title}
        description={`This ${NEEDS_SERVER} Simulated calls work here, from the sample response.`}
      />
    );
  const [host] = operation.hosts?.(config) ?? [];
  const warns = operation.changesSomething?.(config, tool.listedAs ?? tool.name);
  const description = host
    ? `This sends one real request to ${host}.${warns ? " It may change something there." : ""}`
    : "This runs it once, with the values below.";
  const { sample, error, data } = typeof result === "object" ? result : {};
  const fits = sample !== undefined && sample.length <= LONGEST_SAMPLE;
  const footer = (
    <>
      {fits && !tests && <Button onClick={() => (keepSample(sample), onClose())}>Keep as the sample</Button>}
      <Button variant="primary" disabled={result === "running"} onClick={() => void run()}>
        {result === "running" ? "Waiting…" : host ? "Send" : "Run"}
      </Button>
    </>
  );
  return (
    <Dialog onClose={onClose} title={title} description={description} footer={footer}>
      <div className="stack">
        <LackingSecrets item={item} />
        {parameters.map(({ name, schema, required }) => (
          <Labelled
            key={name}
            label={name}
            help={asText(schema.description)}
            placeholder={[
              required ? "Required" : "Optional",
              (schema.type === "array" || schema.type === "object") && "as JSON",
            ]
              .filter(Boolean)
              .join(", ")}
            choices={Array.isArray(schema.enum) ? (schema.enum as Json[]).map(asText) : undefined}
            {...box(`argument ${name}`)}
          />
        ))}
        {variables.map((name) => (
          <Labelled key={name} label={name} help="A variable of the call." {...box(`variable ${name}`)} />
        ))}
        {operation.workbench.includes("conversation") && (
          <Labelled label="What the caller said" rows={3} help={<ModelLink />} {...box("said")} />
        )}
        {error !== undefined && <Verdict good={false}>{error}</Verdict>}
        {sample !== undefined && (
          <>
            <Verdict good>
              {tests ? "It passed, and can now be switched on for an agent." : "It ran."}{" "}
              {!fits
                ? "The response is too long to keep as a sample."
                : tests && "This response is now its sample, and is saved in the project."}
            </Verdict>
            <pre className="response" role="region" aria-label="Response" tabIndex={0}>
              {sample.slice(0, 20_000)}
            </pre>
            <ResponseFields used={used} response={data ?? null} />
          </>
        )}
      </div>
    </Dialog>
  );
}
