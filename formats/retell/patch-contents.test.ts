import { existsSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { isJsonObject, isSame, valueAt } from "../../utils/json.ts";
import { pathsIn } from "../damage.testing.ts";
import { hideSecrets } from "../secrets.ts";
import {
  BRIEFER,
  DASHBOARD,
  MULTI_PROMPT,
  opened,
  retellFiles,
  SINGLE_PROMPT,
  SURVEY,
} from "./files.testing.ts";
import { ALL_MODELLED } from "./modelled.testing.ts";

// A round trip alone proves nothing about the importer, since the round-trip patch restores whatever it gets wrong.
// So these tests export with the patches removed. What then differs from the file is exactly what the patches
// hold, and each difference must be a field that we do not model, or one of the exceptions below.

const PUBLISHED = "../shared/real-flows/retell";
const FIXTURES = JSON.parse(
  JSON.stringify([...ALL_MODELLED, DASHBOARD, SINGLE_PROMPT, MULTI_PROMPT, BRIEFER, SURVEY]),
);

/** The keys of these objects are the user's own names, and all of them are modelled. */
const USER_NAMES =
  /(?:^|\.)(?:properties|headers|query_params|response_variables|default_dynamic_variables)\./;
const isFieldPath = (path) => typeof path.at(-1) === "string" && !USER_NAMES.test(path.join("."));
const MODELLED = new Set(
  pathsIn(ALL_MODELLED)
    .filter(isFieldPath)
    .map((path) => path.at(-1)),
);

/** Fields that Retell requires and we do not model, so an export writes a constant. */
const CONSTANTS =
  /\.(?:model_choice|response_engine|speak_after_execution|wait_for_result|tool_type|post_call_analysis_setting|agent_version)(?:\.|$)|^(?:\.agent)?\.agent_id$/;

/** What an export writes for a field that the file leaves out: the default that Retell documents. */
const DEFAULTS = {
  channel: ["voice"],
  language: ["en-US"],
  voice_id: ["retell-Cimo"],
  timezone: ["America/Los_Angeles"],
  reminder_trigger_ms: [10_000],
  reminder_max_count: [1],
  end_call_after_silence_ms: [600_000],
  max_call_duration_ms: [3_600_000],
  start_speaker: ["agent"],
  method: ["POST"],
  timeout_ms: [120_000, 30_000],
  delay_ms: [1000],
  transfer_ring_duration_ms: [30_000],
  transfer_timeout_ms: [30_000],
  action_on_timeout: ["cancel_transfer"],
  parameters: [{ type: "object", properties: {}, required: [] }],
};

const isEmpty = (value) =>
  (!value && value !== 0) || (typeof value === "object" && Object.keys(value).length === 0);
const isUnlinked = (edge) => edge?.destination_node_id === undefined;
const at = (difference, pattern) => pattern.test(difference.path);

/** An equation in one spelling. One that orders by something other than a number is never true. */
function plainEquation(given) {
  const [, ...sides] = typeof given === "string" ? /^(.*?) *([=!]=) *(.*)$/.exec(given) : [];
  const [left, operator, right = ""] = sides.length > 0 ? sides : [given.left, given.operator, given.right];
  if (/^[<>]/.test(operator) && Number.isNaN(Number(right)) && !right.includes("{{")) return ["1", "==", "0"];
  const value = operator.includes("exist") ? "" : String(right).replace(/^"(.*)"$/, "$1");
  return [/^[a-z_]\w*$/i.test(left) ? `{{${left}}}` : left, operator, value];
}

function plainTest({ operator = "&&", equations }) {
  return [equations.length > 1 && operator, equations.map(plainEquation)];
}

/** Whether the node runs a component or a tool that the file does not define. */
function isStandIn({ type, component_id, tool_id }, file) {
  const [key, id] =
    type === "component" ? ["conversation_flow_component_id", component_id] : ["tool_id", tool_id];
  const defines = (path) => path.at(-1) === key && path.at(-3) !== "nodes" && valueAt(file, path) === id;
  return /^(?:component|function)$/.test(type) && !pathsIn(file).some(defines);
}

/** Each takes a difference: `ours` and `theirs` are the two values, and `parent` and `written` the objects that hold them. */
const EXCEPTIONS = {
  // The same meaning, spelled differently.
  "absent and empty are the same": ({ ours, theirs }) => isEmpty(ours) && isEmpty(theirs),
  "a default is written out": ({ key, ours, theirs }) =>
    theirs === undefined && DEFAULTS[key]?.some((value) => isSame(value, ours)),
  "a transfer's ring time defaults to the agent's": ({ key, ours, theirs, file }) =>
    key === "transfer_ring_duration_ms" && theirs === undefined && ours === file.ring_duration_ms,
  "the wait for the caller defaults to the silence timeout": ({ key, ours, theirs, file }) =>
    key === "begin_after_user_silence_ms" && theirs === undefined && ours === file.end_call_after_silence_ms,
  "cards are spread out to fit our larger ones": (one) => at(one, /display_position(?:\.[xy])?$/),
  "names are trimmed, and a node with none shows its id": ({ key, ours, theirs, parent }) =>
    key === "name" && ours === (theirs ?? parent.id)?.trim(),
  "equations have several spellings": ({ ours, theirs }) =>
    ours?.type === "equation" && theirs?.type === "equation" && isSame(plainTest(ours), plainTest(theirs)),
  "a response path may start with $.": (one) =>
    at(one, /response_variables\./) && one.theirs === `$.${one.ours}`,
  "a phone number is stored bare": ({ key, ours, theirs }) =>
    key === "number" && ours === theirs?.replace(/[ ()-]/g, ""),
  "required parameters are in the properties' order, and all exist": ({ key, ours, theirs, parent }) =>
    key === "required" &&
    Array.isArray(theirs) &&
    isSame(
      ours,
      Object.keys(parent.properties).filter((name) => theirs.includes(name)),
    ),
  "a Branch has an older name": ({ ours, theirs }) => ours === "branch" && theirs === "logic_split",
  "a link's target has an older name": ({ key, ours, parent }) =>
    key === "destination_node_id" && ours && ours === parent.destination,
  "a special edge's id and label have no effect": (one) =>
    at(one, /[._]edge\.id$|\.skip_response_edge\.transition_condition\.prompt$/),
  "an unlinked special edge is no edge": ({ key, ours, theirs }) =>
    key.endsWith("_edge") && isUnlinked(ours) && isUnlinked(theirs),
  "on a node that does not converse, an always edge is the else edge": ({ key, parent, written }) =>
    /^(?:always|else)_edge$/.test(key) &&
    !parent.instruction &&
    !parent.else_edge &&
    written.else_edge?.destination_node_id === parent.always_edge?.destination_node_id,

  // A name that we model, in a place or a state where we do not.
  "the same name on another kind of object": (one) =>
    one.ours === undefined &&
    at(
      one,
      /(?:edge|(?:edges|conditions)\[\])\.condition$|nodes\[\]\.(?:start_speaker|interruption_sensitivity)$|mcps\[\]\.timeout_ms$|variables\[\]\.required$|states\[\]\.edges\[\]\.parameters\.required$/,
    ),
  "an agent is interruptible or not, with no degrees": ({ key, ours, theirs }) =>
    key === "interruption_sensitivity" && ours === undefined && theirs > 0,
  "the wait for the caller is unused when the agent speaks first": ({ key, parent }) =>
    key === "begin_after_user_silence_ms" && parent.start_speaker !== "user",
  "words that are switched off": ({ key, ours, parent }) =>
    ours === undefined &&
    !parent.speak_during_execution &&
    (key.startsWith("execution_message") ||
      (key === "instruction" && !/conversation|subagent|sms|press_digit/.test(parent.type))),
  "speaking is switched on with no words": ({ key, parent }) =>
    key === "speak_during_execution" && parent.id && !parent.instruction?.text,
  "only an attached tool has words to say while it runs, and only fixed ones": (one) =>
    one.ours === undefined &&
    /^(?:speak_during_execution|execution_message_\w+)$/.test(one.key) &&
    (at(one, /(?<!(?:nodes|states)\[\])\.tools\[\]\.\w+$/) ||
      (/custom|mcp/.test(one.parent.type) && one.parent.execution_message_type !== "static_text")),
  "an empty hand-off message is none": ({ key, ours, theirs }) =>
    key.endsWith("handoff_option") && ours === undefined && theirs.prompt === "",
  "a stand-in's node is only in the patch": ({ key, parent, file }) =>
    /^(?:type|component_id|component_type)$/.test(key) && isStandIn(parent, file),
  "a tool of a type that Retell does not define": ({ ours, theirs }) =>
    ours === undefined && theirs.type === "teleport",
  "a flow's tool that no node can name": (one) =>
    at(one, /\.tools\[\]$/) && one.parent.nodes && one.ours === undefined && !one.theirs.tool_id,
  "Retell's own SMS template becomes an instruction": (one) =>
    at(one, /\.sms_content\./) && one.parent.type === "template",
  "our time to give up is at least a second after the last reminder": ({ key, ours, theirs, parent }) =>
    key === "end_call_after_silence_ms" &&
    ours > theirs &&
    ours === parent.reminder_trigger_ms * parent.reminder_max_count + 1000,
  "a built-in tool's name is reserved": ({ ours, theirs }) =>
    theirs === "end_call" && ours === "end_call_tool",

  // The file lacks something that we or Retell require, so the import fills it in.
  "no start: the first node or state": ({ key, ours, theirs, parent }) =>
    /^(?:start_node_id|starting_state)$/.test(key) &&
    theirs === undefined &&
    ours === rowKey((parent.nodes ?? parent.states)[0]),
  "no text where we need one": ({ ours, theirs }) =>
    !theirs && /^(?:Agent$|return \{\};$|Text what the caller needs|It is time for )/.test(ours),
  "a tool with no id or type, or a parameter with no type": (one) =>
    one.theirs === undefined &&
    [
      ["tool_id", one.parent.name],
      ["type", "custom"],
      ["type", "string"],
    ].some((pair) => isSame(pair, [one.key, one.ours])),
  "a transfer tool with no destination": ({ parent }) =>
    parent.type === "transfer_call" && !parent.transfer_destination,
};

function rowKey(row, index) {
  return row.id ?? row.url ?? row.name ?? row.destination_state_name ?? index;
}

/** Each value that differs. Rows are matched by id or name, and a list of equations is one value. */
function differences(ours, theirs, path = "", parent = {}, written = {}) {
  if (isSame(ours, theirs)) return [];
  const whole = { path, key: path.split(".").at(-1), ours, theirs, parent, written };
  if ([ours, theirs].every(isJsonObject) && theirs.type !== "equation")
    return Object.keys({ ...ours, ...theirs }).flatMap((key) =>
      differences(ours[key], theirs[key], `${path}.${key}`, theirs, ours),
    );
  if (![ours, theirs].every((value) => Array.isArray(value) && value.every(isJsonObject))) return [whole];
  const [a, b] = [ours, theirs].map((rows) => new Map(rows.map((row, index) => [rowKey(row, index), row])));
  const shared = (one, other) => [...one.keys()].filter((key) => other.has(key));
  if (!isSame(shared(a, b), shared(b, a))) return [whole];
  return [...new Set([...a.keys(), ...b.keys()])].flatMap((key) =>
    differences(a.get(key), b.get(key), `${path}[]`, parent, written),
  );
}

function isModelled({ path, key, ours }) {
  if (CONSTANTS.test(path)) return false;
  return ours !== undefined || MODELLED.has(key) || key.endsWith("[]") || USER_NAMES.test(path);
}

async function exportWithoutPatches(file) {
  const text = JSON.stringify((await opened(file)).project, (key, value) =>
    key === "residue" ? undefined : value,
  );
  return (await retellFiles(JSON.parse(text)))[0];
}

async function modelledFieldsInPatch(file) {
  return differences(await exportWithoutPatches(file), hideSecrets(file).file)
    .filter(
      (one) => isModelled(one) && !Object.values(EXCEPTIONS).some((applies) => applies({ ...one, file })),
    )
    .map(({ path, ours, theirs }) => ({ path, ours, theirs }));
}

test.each(FIXTURES)("the patch holds no field that we model: fixture %#", async (file) => {
  expect(await modelledFieldsInPatch(file)).toEqual([]);
});

test("every field that an export writes is in the fixtures of modelled fields", async () => {
  const written = pathsIn(await Promise.all(FIXTURES.map(exportWithoutPatches)));
  const unlisted = written
    .map((path) => path.slice(1))
    .filter(isFieldPath)
    .filter((path) => !MODELLED.has(path.at(-1)) && !CONSTANTS.test(`.${path.join(".")}`));
  expect(unlisted).toEqual([]);
});

describe.skipIf(!existsSync(PUBLISHED))(`published flows (skipped where ${PUBLISHED} is absent)`, () => {
  test.each(existsSync(PUBLISHED) ? readdirSync(PUBLISHED) : [])(
    "the patch holds no field that we model: %s",
    async (name) => {
      expect(await modelledFieldsInPatch(JSON.parse(readFileSync(`${PUBLISHED}/${name}`, "utf8")))).toEqual(
        [],
      );
    },
  );
});
