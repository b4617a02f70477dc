import type { Json, JsonObject } from "../../utils/json.ts";
import type { Project } from "../../engine/document/project.ts";
import type { Result } from "../../utils/result.ts";
import { saveProject } from "../../engine/document/save.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { catalog } from "../../nodes/index.ts";
import { exportProject } from "../export.ts";
import { addReferencedFile, openFile, type Opened } from "../open.ts";

// Small files in Retell's shapes, with the quirks that real ones have.

export const edge = (id: string, prompt: string, to?: string): JsonObject => ({
  id,
  transition_condition: { type: "prompt", prompt },
  destination_node_id: to,
});

export const equation = (id: string, to: string, equations: Json[], operator = "&&"): JsonObject => ({
  id,
  transition_condition: { type: "equation", operator, equations },
  destination_node_id: to,
});

export const talk = (id: string, text: string, more: JsonObject = {}): JsonObject => ({
  id,
  type: "conversation",
  name: id,
  instruction: { type: "prompt", text },
  ...more,
});

export const flowOf = (nodes: JsonObject[], more: JsonObject = {}): JsonObject => ({
  start_speaker: "agent",
  model_choice: { type: "cascading", model: "a-retired-model" },
  start_node_id: nodes[0]?.id,
  nodes,
  ...more,
});

const IDENTITY = {
  conversation_flow_component_id: "identity",
  name: "Identity",
  start_node_id: "greet",
  nodes: [
    talk("greet", "Ask for their date of birth.", { edges: [edge("given", "They gave it", "bye")] }),
    { id: "bye", type: "end", name: "Done" },
  ],
};

const NODES: JsonObject[] = [
  talk("greet", "", {
    instruction: { type: "static_text", text: "Hello {{customer name}}, this is the bike shop." },
    start_speaker: "agent",
    interruption_sensitivity: null,
    edges: [
      {
        ...edge("repair", "The caller asks about a repair", "identify"),
        condition: "The caller asks about a repair",
      },
      edge("sales", "The caller wants to buy", "swap"),
      edge("loose", "An edge that was never wired"),
    ],
  }),
  {
    id: "identify",
    type: "component",
    component_id: "identity",
    component_type: "local",
    else_edge: edge("e1", "Else", "ticket"),
  },
  {
    id: "ticket",
    type: "extract_dynamic_variables",
    variables: [
      { name: "ticket", type: "string", description: "The ticket's number", required: true, choices: [] },
      { name: "urgency", type: "enum", description: "How urgent it is", choices: ["low", "high"] },
    ],
    edges: [],
    else_edge: edge("e2", "Else", "lookup"),
  },
  {
    id: "lookup",
    type: "function",
    tool_id: "tool-1",
    tool_type: "local",
    wait_for_result: true,
    speak_during_execution: false,
    instruction: { type: "prompt", text: "Words that are switched off" },
    edges: [equation("late", "staff", [{ left: "{{days}}", operator: ">", right: "7" }])],
    else_edge: edge("e3", "Else", "ready"),
  },
  talk("ready", "Say that it is ready. It is {{current_time_Europe/Paris}}.", {
    skip_response_edge: edge("e4", "Skip response", "text"),
  }),
  {
    id: "text",
    type: "sms",
    instruction: { type: "static_text", text: "Your bike is ready." },
    success_edge: edge("e5", "Sent successfully", "bye"),
    failed_edge: edge("e6", "Failed to send", "bye"),
  },
  {
    id: "staff",
    type: "transfer_call",
    name: "Workshop",
    transfer_destination: { type: "predefined", number: "+1 (415) 555-0132" },
    transfer_option: {
      type: "agentic_warm_transfer",
      on_hold_music: "ringtone",
      agentic_transfer_config: { transfer_agent: { agent_id: "agent_briefer", agent_version: 3 } },
    },
    edge: edge("e7", "Transfer failed", "sorry"),
  },
  talk("sorry", "Apologise.", { always_edge: edge("e8", "Always", "survey") }),
  {
    id: "survey",
    type: "component",
    name: "Survey",
    component_id: "shared-survey",
    component_type: "shared",
    else_edge: edge("e9", "Else", "bye"),
  },
  {
    id: "swap",
    type: "agent_swap",
    agent_id: "agent_sales",
    post_call_analysis_setting: "both_agents",
    edge: edge("e10", "Transfer failed", "bye"),
  },
  talk("hours", "Give the opening hours.", {
    global_node_setting: {
      condition: "The caller asks when we open",
      cool_down: 2,
      go_back_conditions: [edge("back", "They have heard them")],
    },
  }),
  { id: "bye", type: "end", instruction: { type: "prompt", text: "Never spoken" }, edges: [] },
];

export const FLOW = flowOf(
  NODES.map((node, index) => ({ ...node, display_position: { x: index * 200.5, y: (index % 2) * 40 } })),
  {
    conversation_flow_id: "flow_1",
    version: 2,
    global_prompt: "You answer the phone for a bike shop.",
    default_dynamic_variables: { "customer name": "there" },
    knowledge_base_ids: [],
    components: [IDENTITY],
    notes: [
      {
        id: "note-1",
        content: "Ask about e-bikes",
        display_position: { x: 0, y: -400 },
        size: { width: 200, height: 90 },
      },
    ],
    tools: [
      {
        tool_id: "tool-1",
        type: "custom",
        name: "find_ticket",
        description: "Finds a repair ticket",
        url: "https://shop.example.com/tickets",
        headers: {},
        parameters: { type: "object", properties: { id: { type: "string", const: "{{ticket}}" } } },
        response_variables: { days: "ticket.days" },
      },
    ],
  },
);

export const DASHBOARD: JsonObject = {
  agent_id: "",
  agent_name: "Bike shop",
  voice_id: "11labs-Kate",
  language: "en-GB",
  reminder_trigger_ms: 5000,
  response_engine: { type: "conversation-flow", conversation_flow_id: "flow_1", version: 2 },
  retellLlmData: null,
  pii_config: { mode: "post_call", categories: [] },
  conversationFlow: FLOW,
};

export const SURVEY = { ...IDENTITY, conversation_flow_component_id: "shared-survey", name: "Survey" };

export const BRIEFER: JsonObject = {
  agent_id: "agent_briefer",
  agent_name: "Briefer",
  conversationFlow: flowOf(
    [
      talk("greet", "Ask whether they can take it.", {
        edges: [edge("yes", "They can", "join"), edge("no", "They cannot", "bye")],
      }),
      { id: "join", type: "bridge_transfer" },
      { id: "bye", type: "cancel_transfer" },
    ],
    { is_transfer_cf: true },
  ),
};

export const SINGLE_PROMPT: JsonObject = {
  agent_id: "agent_sales",
  agent_name: "Sales",
  voicemail_option: { action: { type: "static_text", text: "Please call back." } },
  response_engine: { type: "retell-llm", llm_id: "llm_1" },
  conversationFlow: null,
  retellLlmData: {
    llm_id: "llm_1",
    general_prompt: "You sell bikes.",
    begin_message: "Sales, hello.",
    mcps: [{ id: "crm", name: "CRM", url: "https://crm.example.com/mcp" }],
    general_tools: [
      { type: "end_call", name: "hang_up", description: "When all is said" },
      {
        type: "transfer_call",
        name: "to_manager",
        transfer_destination: { type: "predefined", number: "+14155550199" },
        transfer_option: { type: "cold_transfer", show_transferee_as_caller: true },
      },
      {
        type: "agent_swap",
        name: "to_service",
        agent_id: "agent_service",
        post_call_analysis_setting: "both_agents",
      },
      { type: "check_availability_cal", name: "free_times", cal_api_key: "", event_type_id: 12 },
      { type: "mcp", name: "find_customer", description: "Finds them", mcp_id: "crm" },
      { type: "code", name: "total", code: "return { sum: 1 };", response_variables: { sum: "sum" } },
      { type: "press_digit", name: "press" },
      { type: "send_sms", name: "text_link", sms_content: { type: "template", template: "info_collection" } },
      { type: "teleport", name: "from_next_year" },
    ],
  },
};

export const MULTI_PROMPT: JsonObject = {
  general_prompt: "You book test rides.",
  begin_message: "Test rides, hello.",
  starting_state: "ask",
  states: [
    {
      name: "ask",
      state_prompt: "Ask which model they want to ride.",
      edges: [
        {
          destination_state_name: "book",
          description: "They have picked one",
          parameters: {
            type: "object",
            properties: { model: { type: "string", description: "The model" } },
            required: ["model"],
          },
        },
      ],
    },
    {
      name: "book",
      state_prompt: "Book the {{model}}.",
      edges: [],
      tools: [{ type: "end_call", name: "end_call" }],
    },
  ],
};

function contextIn(result: Result<Opened>): ProjectContext & Opened {
  if (!result.ok) throw new Error(result.message);
  return { ...result.value, catalog };
}

/** Imports a file, then saves and reopens the project as a user would. */
export async function opened(file: Json): Promise<ProjectContext & Opened> {
  const imported = contextIn(await openFile(JSON.stringify(file), "shop.json"));
  const { project } = contextIn(await openFile(saveProject(imported.project), "shop.callboard.json"));
  return { ...imported, project };
}

export async function added(project: Project, file: Json): Promise<ProjectContext & Opened> {
  return contextIn(await addReferencedFile(project, JSON.stringify(file), "more.json"));
}

export async function retellFiles(project: Project, numbers: "live" | "test" = "live"): Promise<Json[]> {
  const { files } = await exportProject({ project, catalog }, "retell", { draft: true, numbers });
  return files.map(({ text }) => JSON.parse(text) as Json);
}
