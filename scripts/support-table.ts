import type { JsonObject } from "../utils/json.ts";
import { createProject, type ProjectDraft } from "../engine/document/project.ts";
import { exportProject } from "../formats/export.ts";
import { FIDELITIES, type Fidelity } from "../formats/format.ts";
import { catalog } from "../nodes/index.ts";
import { USABLE_KINDS } from "../nodes/use-tool/form.ts";

// Exports a small flow for each kind, and tabulates what each exporter reports about it.

const TARGETS = [
  ["retell", "Retell"],
  ["elevenlabs", "ElevenLabs"],
  ["vapi", "Vapi"],
  ["pipecat", "Pipecat"],
] as const;
const OPENS = "<!-- npm run generate writes from here -->";
const CLOSES = "<!-- to here -->";

type StepDraft = NonNullable<ProjectDraft["flows"][number]["steps"]>[number];

interface Probe {
  label: string;
  /** The step with the id "it" follows the agent. The verdict is the worst of `judged`. */
  steps: StepDraft[];
  agent?: Partial<StepDraft>;
  judged?: string[];
}

const line = { mode: "fixed", text: "Hello." };
const extractionRows = [{ variable: "name", type: "text", description: "The caller's name" }];
const condition = (type: "words" | "rule", text: string): Partial<StepDraft> => ({
  conditions: [{ id: "if", type, text }],
  links: { if: "end" },
});

/** The least config that each kind needs for a typical use. */
const CONFIGS: Record<string, JsonObject> = {
  conversation: { instruction: "Ask how you can help." },
  say: { line },
  transfer: { destination: "desk" },
  "transfer-tool": { destinations: ["desk"] },
  keypad: { prompt: line, variable: "digits" },
  "send-text": { message: line },
  "send-tones": { digits: "1" },
  subflow: { flow: "sub" },
  "update-state": { updates: [{ variable: "count", value: "count + 1" }] },
  extract: { variables: extractionRows },
  "set-variable": { variables: extractionRows },
  "use-tool": { item: "api-tool" },
};

function stepOf(kind: string, config: JsonObject = {}, more: Partial<StepDraft> = {}): StepDraft {
  return {
    id: "it",
    kind,
    config: { ...CONFIGS[kind], ...config },
    links: { next: "end", done: "end" },
    ...more,
  };
}

function briefing(ending: string): StepDraft[] {
  return [
    stepOf("transfer", { mode: "agentic" }, { links: { briefing: "briefer" } }),
    {
      id: "briefer",
      kind: "agent",
      config: { isTransferAgent: true },
      ...condition("words", "They answer"),
      links: { if: "ending" },
    },
    { id: "ending", kind: ending },
  ];
}

function stepProbes(): Probe[] {
  const special: Record<string, Omit<Probe, "label">> = {
    start: { steps: [stepOf("end")], judged: ["start"] },
    agent: { steps: [stepOf("transfer")], judged: ["agent"] },
    return: { steps: [stepOf("subflow", {}, { links: { otherwise: "end" } })], judged: ["return"] },
    bridge: { steps: briefing("bridge"), judged: ["ending"] },
    cancel: { steps: briefing("cancel"), judged: ["ending"] },
    conversation: { steps: [stepOf("conversation", {}, condition("words", "They are done"))] },
    branch: { steps: [stepOf("branch", {}, condition("rule", "count > 2"))] },
  };
  const talk = (more: Partial<StepDraft>): StepDraft[] => [stepOf("conversation", {}, more)];
  return [
    ...[...catalog.kinds.values()].flatMap(({ kind, label, step }) =>
      step
        ? [
            {
              label,
              ...(special[kind] ?? {
                steps: [stepOf(kind, {}, { links: { next: "end", done: "end", otherwise: "end" } })],
              }),
            },
          ]
        : [],
    ),
    { label: "Warm transfer", steps: [stepOf("transfer", { mode: "warm" })] },
    { label: "Agentic warm transfer", steps: briefing("bridge") },
    { label: "Hand-off with a summary", steps: [stepOf("agent", { greeting: line })] },
    {
      label: "Hand-off with the whole conversation",
      steps: [stepOf("agent", { greeting: line, carryOver: "everything" })],
    },
    {
      label: "From anywhere",
      steps: [
        stepOf("transfer"),
        { id: "quit", kind: "end", anywhere: { type: "words", text: "They want to stop" } },
      ],
      judged: ["quit"],
    },
    { label: "A Silence link", steps: talk({ links: { silence: "agent" } }) },
  ];
}

function toolProbes(): Probe[] {
  const attached = (label: string, kind: string, config: JsonObject = {}): Probe => ({
    label,
    steps: [stepOf("transfer")],
    agent: { tools: [{ id: "tool", kind, config: { ...CONFIGS[kind], ...config } }] },
    judged: kind === "transfer-tool" ? ["agent", "it"] : ["agent"],
  });
  const builtIn = [...catalog.kinds.values()].filter(
    ({ kind, tool }) => tool && !tool.automatic && kind !== "use-tool",
  );
  return [
    ...builtIn.map(({ kind, label, tool }) => attached(tool?.label ?? label, kind)),
    ...USABLE_KINDS.map((item) =>
      attached(catalog.libraryKinds.get(item)?.label ?? item, "use-tool", { item }),
    ),
  ];
}

async function verdicts({ steps, agent, judged = ["it"] }: Probe): Promise<Fidelity[]> {
  const first = {
    id: "agent",
    kind: "agent",
    config: { greeting: line },
    ...condition("words", "They need it"),
    links: { if: "it", "to:desk": "it" },
    ...agent,
  };
  const project = createProject({
    variables: [{ name: "count", type: "number", initial: 0 }],
    destinations: [{ id: "desk", name: "Desk", live: "+12125550142" }],
    // A contact list would lower Start's verdict in every probe.
    library: [...catalog.libraryKinds.keys()]
      .filter((kind) => kind !== "contacts")
      .map((kind) => ({
        id: kind,
        kind,
        name: "look_up",
        config: { url: "https://api.example.com/" },
      })),
    flows: [
      {
        id: "main",
        steps: [
          { id: "start", kind: "start", links: { next: "agent" } },
          first,
          ...steps,
          { id: "end", kind: "end" },
        ],
      },
      {
        id: "sub",
        steps: [
          { id: "sub-start", kind: "start", links: { next: "return" } },
          { id: "return", kind: "return" },
        ],
      },
    ],
  });
  return Promise.all(
    TARGETS.map(async ([target]) => {
      const { report } = await exportProject({ project, catalog }, target, { draft: true });
      return (
        FIDELITIES.findLast((worst) =>
          report.some(({ step, fidelity }) => judged.includes(step) && fidelity === worst),
        ) ?? "unsupported"
      );
    }),
  );
}

async function table(heading: string, probes: readonly Probe[]): Promise<string> {
  const rows = await Promise.all(probes.map(async (probe) => [probe.label, ...(await verdicts(probe))]));
  const head = [heading, ...TARGETS.map(([, label]) => label)];
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** The page with its tables regenerated. */
export async function withSupportTables(page: string): Promise<string> {
  const tables = [await table("Step", stepProbes()), await table("Tool of an agent", toolProbes())];
  return [page.slice(0, page.indexOf(OPENS)) + OPENS, ...tables, page.slice(page.indexOf(CLOSES))].join(
    "\n\n",
  );
}
