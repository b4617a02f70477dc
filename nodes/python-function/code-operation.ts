import type { Operation, ResponseField } from "../../engine/kinds/operation.ts";
import { parametersFrom, type ArgumentRow } from "../use-tool/arguments.ts";
import { LOCAL_FAILURES, sampleFrom } from "../use-tool/response.ts";
import { toolName } from "../use-tool/tool-name.ts";

export interface CodeConfig {
  description: string;
  code: string;
  arguments: readonly ArgumentRow[];
  timeoutSeconds: number;
  responseFields: readonly ResponseField[];
  sample: string;
}

/** The operation that Python and JavaScript functions share. */
export function codeOperation(id: string, label: string): Operation<CodeConfig> {
  return {
    service: { id, builtIn: { label, sends: "Runs on this machine, in a sandbox" } },
    tools: (config, { name }) => [
      {
        name: toolName(name),
        description: config.description,
        sample: sampleFrom(config.sample),
        ...parametersFrom(config.arguments),
      },
    ],
    failures: LOCAL_FAILURES,
    workbench: ["run"],
    responseFields: ({ responseFields }) => responseFields,
  };
}
