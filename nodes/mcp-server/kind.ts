import { Plug } from "lucide";
import { isJsonObject } from "../../utils/json.ts";
import { counted } from "../../utils/text.ts";
import { field, type ConfigOf } from "../../engine/kinds/field.ts";
import { defineLibraryKind } from "../../engine/kinds/kind.ts";
import {
  checkAddress,
  checkHeaders,
  headersField,
  hostOf,
  queryField,
  urlField,
} from "../api-tool/address.ts";
import { sampleFrom, SERVICE_FAILURES } from "../use-tool/response.ts";
import { toolName } from "../use-tool/tool-name.ts";

const toolForm = {
  name: field.text("Name"),
  description: field.text("What it does"),
  /** JSON Schema. Null takes any arguments. */
  parameters: field.json("Inputs"),
  readOnly: field.toggle("It only looks something up"),
  sample: field.code("Sample response", "json"),
};

const form = {
  url: { ...urlField, placeholder: "https://mcp.example.com/mcp" },
  query: queryField,
  headers: { ...headersField, help: "For a key, add Authorization with Bearer {{vars.name}}." },
  /** The tools from the last discovery, so that calls can be simulated without the server. */
  tools: field.list("Tools", "tool", toolForm, { hidden: true }),
};

export type McpServerConfig = ConfigOf<typeof form>;
export type McpToolRow = ConfigOf<typeof toolForm>;

export const mcpServer = defineLibraryKind({
  kind: "mcp-server",
  label: "MCP server",
  description: "A server that describes its own tools.",
  icon: Plug,
  colour: "violet",
  group: "Tools",
  form,
  summary: ({ url, tools }) => [counted(tools.length, "tool"), ...hostOf(url)].join(" at "),
  check: ({ url, headers }) => [...checkAddress("The URL", url, "url"), ...checkHeaders(headers)],
  operation: {
    service: { id: "mcp", builtIn: { label: "MCP servers", sends: "Calls their tools" } },
    tools({ tools }) {
      const taken = new Set<string>();
      return tools.map(({ name: listedAs, description, parameters, sample }, index) => {
        const plain = toolName(listedAs);
        const name = taken.has(plain) ? `${plain.slice(0, 58)}_${index + 1}` : plain;
        taken.add(name);
        return {
          name,
          listedAs,
          description,
          parameters: isJsonObject(parameters) ? parameters : { type: "object" },
          sample: sampleFrom(sample),
        };
      });
    },
    failures: SERVICE_FAILURES,
    workbench: ["discover", "run"],
    changesSomething: ({ tools }, tool) => !tools.find(({ name }) => name === tool)?.readOnly,
    hosts: ({ url }) => hostOf(url),
  },
});
