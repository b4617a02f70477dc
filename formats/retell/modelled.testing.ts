import type { JsonObject } from "../../utils/json.ts";
import { edge, equation, talk } from "./files.testing.ts";

// Retell files that hold every field that we model, each with a value other than its default, and no other field.

const fixed = (text: string): JsonObject => ({ type: "static_text", text });
const saying = (text: string): JsonObject => ({ speak_during_execution: true, instruction: fixed(text) });
const otherwise = (id: string, to: string): JsonObject => ({ else_edge: edge(`${id}-else`, "Else", to) });
const transfer = (id: string, transfer_destination: JsonObject, transfer_option: JsonObject): JsonObject => ({
  id,
  type: "transfer_call",
  transfer_destination,
  transfer_option: { transfer_ring_duration_ms: 20_000, ...transfer_option },
  edge: edge(`${id}-failed`, "Transfer failed", "bye"),
});

const REQUEST = {
  type: "custom",
  name: "find_order",
  description: "Finds an order",
  method: "PUT",
  url: "https://shop.example.com/{{shop name}}",
  headers: { "X-Shop": "{{shop name}}" },
  query_params: { page: "2" },
  parameters: {
    type: "object",
    properties: {
      size: { type: "string", description: "The size", enum: ["S", "L"] },
      order: { type: "number", const: "{{order}}" },
      extras: { type: "array", items: { type: "string" } },
    },
    required: ["size"],
  },
  args_at_root: true,
  timeout_ms: 9000,
  response_variables: { status: "order.status" },
};
const MCP = {
  id: "crm",
  name: "CRM",
  url: "https://crm.example.com/",
  headers: { Accept: "*/*" },
  query_params: { v: "1" },
};
const CODE = {
  type: "code",
  code: "return { sum: 1 };",
  timeout_ms: 7000,
  response_variables: { sum: "sum" },
};
const VARIABLES = [
  { type: "number", name: "order", description: "The order's number" },
  { type: "enum", name: "mood", description: "How they feel", choices: ["calm", "upset"] },
];

const NODES: JsonObject[] = [
  talk("greet", "", {
    type: "subagent",
    instruction: { type: "prompt", text: "Greet {{shop name}}'s caller." },
    tool_ids: ["orders"],
    tools: [{ type: "end_call", name: "hang_up", description: "When done" }],
    edges: [edge("asks", "They ask", "details")],
    reminder_trigger_ms: 4000,
    reminder_max_count: 3,
  }),
  {
    id: "details",
    type: "extract_dynamic_variables",
    variables: VARIABLES,
    ...otherwise("details", "route"),
  },
  {
    id: "route",
    type: "branch",
    edges: [
      equation(
        "any",
        "find",
        [
          { left: "{{order}}", operator: ">=", right: "7" },
          { left: "{{mood}}", operator: "exists" },
        ],
        "||",
      ),
      equation("all", "sum", [
        { left: "{{mood}}", operator: "!=", right: "calm" },
        { left: "{{status}}", operator: "not_contains", right: "late" },
      ]),
    ],
    ...otherwise("route", "crm"),
  },
  {
    id: "find",
    type: "function",
    tool_id: "orders",
    ...saying("One moment."),
    ...otherwise("find", "check"),
  },
  { id: "sum", ...CODE, ...otherwise("sum", "press") },
  {
    id: "crm",
    type: "mcp",
    mcp_id: "crm",
    mcp_tool_name: "find",
    response_variables: { tier: "tier" },
    ...otherwise("crm", "swap"),
  },
  {
    id: "check",
    type: "component",
    component_id: "identity",
    component_type: "local",
    ...otherwise("check", "say"),
  },
  { id: "press", type: "press_digit", instruction: { type: "prompt", text: "Press 1." }, delay_ms: 2000 },
  talk("say", "", { instruction: fixed("Thanks."), skip_response_edge: edge("s", "Skip response", "ask") }),
  talk("ask", "Ask for more.", { always_edge: edge("a", "Always", "text") }),
  {
    id: "text",
    type: "sms",
    instruction: fixed("It is ready."),
    success_edge: edge("sent", "Sent successfully", "cold"),
    failed_edge: edge("unsent", "Failed to send", "warm"),
  },
  transfer(
    "cold",
    { type: "predefined", number: "+14155550132", extension: "12" },
    { type: "cold_transfer" },
  ),
  transfer(
    "warm",
    { type: "inferred", prompt: "The nearest shop" },
    {
      type: "warm_transfer",
      public_handoff_option: { type: "static_message", message: "Here they are." },
      private_handoff_option: { type: "prompt", prompt: "Sum it up." },
    },
  ),
  transfer(
    "agentic",
    { type: "predefined", number: "sip:desk@example.com" },
    {
      type: "agentic_warm_transfer",
      agentic_transfer_config: {
        transfer_agent: { agent_id: "agent_briefer" },
        transfer_timeout_ms: 45_000,
        action_on_timeout: "bridge_transfer",
      },
    },
  ),
  { id: "swap", type: "agent_swap", agent_id: "agent_sales", edge: edge("f", "Transfer failed", "agentic") },
  talk("hours", "Give the hours.", {
    global_node_setting: {
      condition: "They ask when",
      cool_down: 2,
      go_back_conditions: [edge("back", "Done")],
    },
  }),
  { id: "bye", type: "end", name: "Goodbye", ...saying("Goodbye."), display_position: { x: 0, y: 900 } },
];

const FLOW_AGENT: JsonObject = {
  agent_name: "Shop",
  voice_id: "11labs-Kate",
  language: ["en-GB", "fr-FR"],
  timezone: "Europe/Paris",
  interruption_sensitivity: 0,
  reminder_trigger_ms: 5000,
  reminder_max_count: 2,
  end_call_after_silence_ms: 40_000,
  max_call_duration_ms: 900_000,
  voicemail_option: { action: fixed("Please call back.") },
  conversationFlow: {
    global_prompt: "You answer the phone.",
    is_transfer_cf: true,
    start_speaker: "user",
    begin_after_user_silence_ms: 3000,
    default_dynamic_variables: { "shop name": "Bikes" },
    start_node_id: "greet",
    begin_tag_display_position: { x: 0, y: 0 },
    nodes: NODES,
    tools: [{ ...REQUEST, tool_id: "orders" }],
    mcps: [MCP],
    notes: [{ id: "note", content: "Check this", size: { width: 200, height: 90 } }],
    components: [
      {
        conversation_flow_component_id: "identity",
        name: "Identity",
        start_node_id: "done",
        nodes: [{ id: "done", type: "end" }],
      },
    ],
  },
};

const PROMPT_AGENT: JsonObject = {
  channel: "chat",
  retellLlmData: {
    general_prompt: "You brief the desk.",
    is_transfer_llm: true,
    begin_message: "Hello.",
    general_tools: [
      {
        ...REQUEST,
        speak_during_execution: true,
        execution_message_type: "static_text",
        execution_message_description: "Wait.",
      },
      { ...CODE, name: "add", description: "Adds up" },
      { type: "extract_dynamic_variable", name: "note", description: "Notes it", variables: VARIABLES },
      { type: "send_sms", name: "text", sms_content: { type: "predefined", text: "Hi." } },
      {
        type: "book_appointment_cal",
        name: "book",
        cal_api_key: "{{vars.cal}}",
        event_type_id: 12,
        timezone: "UTC",
      },
    ],
    starting_state: "ask",
    states: [
      { name: "thank", state_prompt: "Thank them." },
      {
        name: "ask",
        state_prompt: "Ask.",
        edges: [
          {
            destination_state_name: "thank",
            description: "They answer",
            parameters: {
              type: "object",
              properties: { answer: { type: "boolean", description: "Yes or no" } },
            },
          },
        ],
      },
    ],
  },
};

export const ALL_MODELLED: readonly JsonObject[] = [FLOW_AGENT, PROMPT_AGENT];
