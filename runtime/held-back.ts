import { allSteps, findLibraryItem } from "../engine/document/lookup.ts";
import type { LibraryItem } from "../engine/document/project.ts";
import type { ProjectContext } from "../engine/kinds/kind.ts";
import { isUntested, usable, type Usable } from "../engine/kinds/operation.ts";
import { servicesIn } from "../engine/kinds/service.ts";
import { usagesOf } from "../engine/kinds/usages.ts";
import type { ListenRequest, OutsideRequest, Question } from "../engine/call/request.ts";
import type { CallSetup } from "../engine/call/state.ts";
import { asText } from "../utils/json-text.ts";

// Which requests may be answered for real. The editor asks too, so this needs nothing of Node.

export type ModelRequest = Exclude<Question, ListenRequest | OutsideRequest>;

export function isForModel<Q extends Question>(request: Q): request is Q & ModelRequest {
  return request.type === "speech"
    ? request.prompt !== undefined
    : request.type !== "listen" && request.type !== "outside";
}

/** The library item that a request is for, if any. */
export function itemFor(ctx: ProjectContext, { payload, service }: OutsideRequest): Usable | undefined {
  const used = usable(ctx, findLibraryItem(ctx.project, asText(payload.item)));
  return used?.operation.service.id === service ? used : undefined;
}

/** Whether sending it twice does no more than sending it once. */
export function isRepeatable(ctx: ProjectContext, request: OutsideRequest): boolean {
  const used = itemFor(ctx, request);
  if (used) return !used.operation.changesSomething?.(used.config, asText(request.payload.tool));
  return servicesIn(ctx.catalog).some(({ id, repeatable }) => id === request.service && repeatable);
}

export function untestedIn(ctx: ProjectContext, request: OutsideRequest): string | undefined {
  const used = itemFor(ctx, request);
  return used && isUntested(used) ? `${used.item.name} has not passed Test in the Library.` : undefined;
}

/** Why a simulated call must get this request's sample, even with its connector on. */
export function heldBack(
  ctx: ProjectContext,
  { mode }: Pick<CallSetup, "mode">,
  request: OutsideRequest,
): string | undefined {
  if (mode === "live") return undefined;
  const used = itemFor(ctx, request);
  return used?.operation.changesSomething?.(used.config, asText(request.payload.tool))
    ? `${used.item.name} may change something real, so a simulated call does not send it.`
    : untestedIn(ctx, request);
}

/** The items that a step or a tool that is switched on refers to. */
export function itemsInUse(ctx: ProjectContext, steps = allSteps(ctx.project)): Usable[] {
  const usages = steps.flatMap((step) => usagesOf(ctx.catalog, step));
  const ids = new Set(
    usages.flatMap((usage) =>
      usage.type === "reference" && usage.to === "library" && usage.applies ? [usage.text] : [],
    ),
  );
  return ctx.project.library.flatMap((item) => (ids.has(item.id) ? (usable(ctx, item) ?? []) : []));
}

/** A production call must not start while there are any. */
export function untestedTools(ctx: ProjectContext): LibraryItem[] {
  return itemsInUse(ctx)
    .filter(isUntested)
    .map(({ item }) => item);
}
