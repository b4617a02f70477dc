import { Globe } from "lucide";
import { error, type Finding } from "../../engine/document/problem.ts";
import { defineLibraryKind } from "../../engine/kinds/kind.ts";
import { parametersFrom } from "../use-tool/arguments.ts";
import { sampleFrom, SERVICE_FAILURES } from "../use-tool/response.ts";
import { checkToolName, toolName } from "../use-tool/tool-name.ts";
import { checkAddress, checkHeaders, hostOf } from "./address.ts";
import { changesSomething, form, type ApiToolConfig } from "./form.ts";
import { fillJson } from "./json-body.ts";

/** An FNV-1a hash of the settings that affect what is sent. It detects edits, and is not cryptographic. */
function fingerprint(config: ApiToolConfig): string {
  const {
    description: _d,
    effect: _e,
    timeoutSeconds: _t,
    responseFields: _r,
    sample: _s,
    tested: _p,
    ...request
  } = config;
  const sent = {
    ...request,
    arguments: config.arguments.map(({ name, type, value }) => [name, type, value]),
  };
  let hash = 0x81_1c_9d_c5;
  for (const character of JSON.stringify(sent))
    hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 0x01_00_01_93);
  return (hash >>> 0).toString(16);
}

function checkBody({ method, body }: ApiToolConfig): Finding[] {
  const filled = method === "GET" || body.trim() === "" ? undefined : fillJson(body, () => null);
  return filled?.ok === false ? [error("bad-format", filled.message, ["body"])] : [];
}

export const apiTool = defineLibraryKind({
  kind: "api-tool",
  label: "API tool",
  description: "Calls a web address, and gives the response to the agent.",
  icon: Globe,
  colour: "blue",
  group: "Tools",
  form,
  summary: ({ method, url }) => `${method} ${url}`.trim(),
  locals: (config) => config.arguments.map(({ name }) => name),
  check: (config, ctx) => [
    ...checkToolName(ctx),
    ...checkAddress("The URL", config.url, "url"),
    ...(config.auth === "oauth" ? checkAddress("The token URL", config.tokenUrl, "tokenUrl") : []),
    ...checkHeaders(config.headers),
    ...checkBody(config),
  ],
  operation: {
    service: { id: "http", builtIn: { label: "API tools", sends: "Sends their requests" } },
    tools: (config, { name }) => [
      {
        name: toolName(name),
        description: config.description,
        sample: sampleFrom(config.sample),
        ...parametersFrom(config.arguments),
      },
    ],
    failures: SERVICE_FAILURES,
    workbench: ["curl", "test"],
    responseFields: ({ responseFields }) => responseFields,
    fingerprint,
    changesSomething,
    hosts: ({ url, auth, tokenUrl }) => [
      ...new Set([...hostOf(url), ...(auth === "oauth" ? hostOf(tokenUrl) : [])]),
    ],
  },
});
