import { excerpt } from "../../../utils/text.ts";
import { valueOf } from "../../../expression-lang/index.ts";
import { CALL_LIMITS } from "../../document/limits.ts";
import { stepName } from "../../kinds/catalog.ts";
import { conditionLabel } from "../../kinds/exits.ts";
import { boundaryOf, transfers } from "../../kinds/traits.ts";
import type { FindingCode } from "../finding-titles.ts";
import { constantsIn, namesIn } from "../formulas.ts";
import { entriesAt, type SearchNode, type ObservedEvent } from "./call-tree.ts";
import { TOO_LARGE } from "./candidates.ts";
import type { Explorer } from "./explorer.ts";

export interface FindingDraft {
  code: FindingCode;
  step: string;
  /** Distinguishes findings with the same code and step. */
  about?: string;
  /** One fix serves every step, so only the first occurrence is reported. */
  oncePerProject?: boolean;
  message: string;
}

function nameOf({ ctx, tree }: Explorer, step: string): string {
  return stepName(ctx.catalog, tree.program.plan.step(step));
}

/** Whether a step that sets the variable made a request on the path to this node. */
function wasAskedFor({ uses }: Explorer, name: string, node: SearchNode): boolean {
  const setters = uses.known.get(name)?.setBy ?? [];
  for (let at = node.parent; at; at = at.parent) {
    const { request, leg } = at.state.context;
    if (setters.includes(request?.step ?? "") || setters.includes(leg.agent ?? "")) return true;
  }
  return false;
}

function unset(
  explorer: Explorer,
  node: SearchNode,
  step: string,
  name: string,
  effect: string,
): FindingDraft[] {
  const { declared, setBy = [] } = explorer.uses.known.get(name) ?? {};
  if (declared?.input || declared?.fact) return [];
  const wasAsked = wasAskedFor(explorer, name, node);
  const cause =
    setBy.length === 0
      ? "Nothing sets it: mark it as a call input, or set it first."
      : wasAsked
        ? "It was asked for but not found. Test that it is set first, or give it a starting value."
        : "Set it earlier on this path, or give it a starting value.";
  const message = `${nameOf(explorer, step)} uses ${name} while it has no value, so ${effect}. ${cause}`;
  return [
    { code: "unset-variable", step, about: name, oncePerProject: wasAsked || setBy.length === 0, message },
  ];
}

function inFormula(
  explorer: Explorer,
  node: SearchNode,
  event: Extract<ObservedEvent, { type: "formula" }>,
): FindingDraft[] {
  const { step, source, result, variables } = event;
  const tree = explorer.uses.formulas.tree(source);
  // The explorer injects this number to force an overflow, so the flow is not at fault.
  if (Object.values(variables).includes(TOO_LARGE)) return [];
  if (result.status === "error") {
    const message = `At ${nameOf(explorer, step)}, the formula ${excerpt(source, 80)} can fail: ${result.message}`;
    return [{ code: "formula-fails", step, about: source, message }, ...readsUnset()];
  }
  // A formula that compares with null or empty text is testing whether the variable is set.
  return constantsIn(tree).some((value) => value === null || value === "") ? [] : readsUnset();

  function readsUnset(): FindingDraft[] {
    const setHere = (name: string): boolean =>
      explorer.uses.givenBy.has(name) &&
      node.events.some((other) => other.type === "set" && other.name === name && other.step === step);
    return namesIn(tree)
      .filter(
        (name) => valueOf(variables, name) === null && !setHere(name) && !wasAskedFor(explorer, name, node),
      )
      .flatMap((name) =>
        unset(
          explorer,
          node,
          step,
          name,
          `“${excerpt(conditionLabel({ id: "", type: "rule", text: source }), 60)}” has nothing to go by`,
        ),
      );
  }
}

function failedTransfer(
  explorer: Explorer,
  node: SearchNode,
  { step, exit: id }: Extract<ObservedEvent, { type: "outcome" }>,
): FindingDraft[] {
  const vertex = explorer.tree.program.plan.vertex(step);
  const exit = vertex.exits.find((other) => other.id === id);
  if (!exit?.fallback || !transfers(explorer.ctx, vertex.step)) return [];
  if (vertex.links.some((link) => link.exit.id === id || link.exit.id === exit.fallback)) return [];
  const { ending, leg } = node.state.context;
  const lead = `When ${nameOf(explorer, step)} fails (${exit.label.toLowerCase()}), no link says where to go`;
  const advice = "Link its failure exit to a step that tells the caller.";
  if (ending) return [{ code: "transfer-nowhere", step, message: `${lead}, and the call drops. ${advice}` }];
  // An agent that picked the destination with a tool expects to hear how it went.
  const byTool = [...explorer.tree.program.plan.graph.vertices.values()].some(({ links }) =>
    links.some((link) => link.exit.type === "tool" && link.to.id === step),
  );
  const message = `${lead}, so the call goes back to ${nameOf(explorer, leg.step ?? step)} and it is up to the model to explain. ${advice}`;
  return byTool ? [] : [{ code: "transfer-nowhere", step, message }];
}

function silentWait(explorer: Explorer, node: SearchNode): FindingDraft[] {
  const { request, leg } = node.state.context;
  if (request?.type !== "listen" || leg.agentSpokeLast || request.keypad?.entered) return [];
  const { step } = request;
  const entries = entriesAt(node);
  // An agent that was told to listen, and a call that waits for the caller to open it, are silent on purpose.
  if (!entries.some(({ type }) => type === "step") || entries.some(({ type }) => type === "result"))
    return [];
  if (boundaryOf(explorer.ctx, explorer.tree.program.plan.step(step)) === "start") return [];
  const message = `${nameOf(explorer, step)} waits for a reply although nothing has been said. Give it something to say.`;
  return [{ code: "left-in-silence", step, message }];
}

function atTheEnd(explorer: Explorer, { state, paused, parent }: SearchNode): FindingDraft[] {
  const { ending, leg } = state.context;
  if (!ending || parent?.state.context.ending) return [];
  if (ending.reason === "endless_loop")
    return [
      {
        code: "endless-loop",
        step: leg.step ?? "",
        message: `${ending.detail} Make the loop wait for the caller, or give it a way out.`,
      },
    ];
  if (!paused || ["user_hangup", "inactivity", "max_duration_reached"].includes(ending.reason)) return [];
  const message = `${nameOf(explorer, paused.step)} pauses the recording, and a call can end at ${nameOf(explorer, leg.step ?? "")} without resuming it. Resume it on that path.`;
  return [{ code: "recording-paused", step: paused.step, message }];
}

/** The findings in the events and trace entries between a node's parent and the node. */
export function findingsAt(explorer: Explorer, node: SearchNode): FindingDraft[] {
  const found = [...silentWait(explorer, node), ...atTheEnd(explorer, node)];
  for (const event of node.events) {
    if (event.type === "formula") found.push(...inFormula(explorer, node, event));
    if (event.type === "outcome") found.push(...failedTransfer(explorer, node, event));
    if (event.type !== "hand-off-limit") continue;
    const message = `A call can use up its ${CALL_LIMITS.handOffs} hand-offs, and the one at ${nameOf(explorer, event.step)} then fails. Make sure that the agent who keeps the call can help.`;
    found.push({ code: "hand-off-limit", step: event.step, message });
  }
  for (const entry of entriesAt(node)) {
    if (entry.type !== "note" || entry.step === null) continue;
    if (entry.code === "unset-variable" && entry.variable !== undefined)
      found.push(...unset(explorer, node, entry.step, entry.variable, "it is left empty"));
    if (entry.code !== "dead-end") continue;
    const effect = node.state.context.request
      ? "The caller stays on the line and the flow goes no further."
      : "The call drops.";
    found.push({ code: "dead-end", step: entry.step, message: `${entry.text} ${effect}` });
  }
  return found;
}
