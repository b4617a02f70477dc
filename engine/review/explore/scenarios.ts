import type { Variables } from "../../../expression-lang/index.ts";
import { allSteps, findDestination } from "../../document/lookup.ts";
import type { Channel, Step } from "../../document/project.ts";
import type { CallSetup } from "../../call/state.ts";
import { timeIn } from "../../kinds/behaviour/facts.ts";
import { configOf, kindOf } from "../../kinds/catalog.ts";
import type { ProjectContext } from "../../kinds/kind.ts";
import { agentOf, attachedTools } from "../../kinds/traits.ts";
import { destinationUsages, usagesOf, variablesReadBy } from "../../kinds/usages.ts";
import type { VariableUses } from "../variable-uses.ts";
import type { Scenario } from "./call-tree.ts";
import { sampleOf } from "./moves.ts";

/** A Tuesday. The date is fixed so that exploring is deterministic. */
const USUAL_DAY = Date.UTC(2026, 2, 3, 12);
const CALLER = "+14155550132";

/** The channels that some agent takes calls on. */
export function servedChannels(ctx: ProjectContext): Channel[] {
  const agents = allSteps(ctx.project).flatMap((step) => agentOf(ctx, step) ?? []);
  const served = (["phone", "chat"] as const).filter((channel) =>
    agents.some(({ channels, isTransferAgent }) => !isTransferAgent && channels.includes(channel)),
  );
  return served.length > 0 ? served : ["phone"];
}

function usualSetup(ctx: ProjectContext, uses: VariableUses): CallSetup {
  const { settings, variables } = ctx.project;
  const morning = timeIn(USUAL_DAY, settings.timezone).set({ day: 3, hour: 10, minute: 0 });
  const inputs = variables
    .filter(({ name, input, initial }) => input && (initial ?? null) === null && uses.isInput(name))
    .map(({ name, type }) => [name, sampleOf({ type: type === "any" ? "text" : type })] as const);
  return {
    mode: "test",
    channel: servedChannels(ctx)[0] ?? "phone",
    direction: "inbound",
    startedAt: new Date(morning.toMillis()).toISOString(),
    callerNumber: CALLER,
    variables: inputs.length > 0 ? Object.fromEntries(inputs) : undefined,
  };
}

/** The setups that a step and its tools suggest. */
export function setupsFor(ctx: ProjectContext, step: Step, usual: CallSetup): Partial<CallSetup>[] {
  const kind = kindOf(ctx.catalog, step);
  return [{ kind, config: configOf(kind, step) }, ...attachedTools(ctx, step)].flatMap(
    ({ kind: suggesting, config }) => suggesting.trySetups?.(config, ctx, usual) ?? [],
  );
}

/** Values to try for the variables in a step's templates, such as a number to dial or keypad keys to press. */
export function valuesFor({ project, catalog }: ProjectContext, step: Step): Variables[] {
  const usages = usagesOf(catalog, step).flatMap((usage) => {
    const destination = usage.type === "reference" ? findDestination(project, usage.text) : undefined;
    return destination ? destinationUsages(destination) : [usage];
  });
  const names = usages.filter(({ type }) => type === "template").flatMap(variablesReadBy);
  const numbers = [
    ...project.settings.allowedNumbers.slice(0, 1),
    CALLER,
    ...project.destinations.slice(0, 1).map(({ live }) => live),
  ];
  const values = names.length > 0 ? [...numbers, "1", "example", null] : [];
  return values.map((value) => Object.fromEntries(names.map((name) => [name, value])));
}

export function otherChannelAndDirection({ channel, direction }: CallSetup): Partial<CallSetup>[] {
  return [
    channel === "phone"
      ? { channel: "chat", callerNumber: undefined }
      : { channel: "phone", callerNumber: CALLER },
    { direction: direction === "inbound" ? "outbound" : "inbound" },
  ];
}

/** The default scenario, then its variations. */
export function scenariosOf(ctx: ProjectContext, uses: VariableUses): Scenario[] {
  const usual = usualSetup(ctx, uses);
  const suggested = allSteps(ctx.project).flatMap((step) => setupsFor(ctx, step, usual).slice(0, 3));
  // Direction changes a call only through a step that suggests it, or a variable that holds it.
  const readsDirection = [...uses.readers.keys()].some(
    (name) => uses.known.get(name)?.declared?.fact === "direction",
  );
  const lines = otherChannelAndDirection(usual).filter(
    ({ direction }) => direction === undefined || readsDirection,
  );
  const changes = new Map([...lines, ...suggested].map((change) => [JSON.stringify(change), change]));
  return [
    { setup: usual, findsValues: true },
    { setup: usual, findsValues: false },
    ...[...changes.values()].map((change) => ({ setup: { ...usual, ...change }, findsValues: true })),
  ].map((scenario, id) => ({ id, ...scenario }));
}
