import type { CodeConfig } from "../../nodes/python-function/code-operation.ts";
import type { Connector } from "../connector.ts";
import { runInSandbox, type Job } from "../sandbox/sandbox.ts";
import { libraryConnector } from "./library-connector.ts";

export function codeConnector(language: Job["language"]): Connector {
  return libraryConnector<CodeConfig>(({ config: { code, timeoutSeconds }, invocation, signal }) =>
    runInSandbox(
      {
        language,
        code,
        input: invocation.arguments,
        variables: invocation.variables,
        seconds: timeoutSeconds,
      },
      signal,
    ),
  );
}
