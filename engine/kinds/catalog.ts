import type { Step } from "../document/project.ts";
import { readConfig } from "./config.ts";
import type { Form } from "./field.ts";
import type { Kind, LibraryKind } from "./kind.ts";

/** A kind with its config type erased. `configOf` gives the config that its methods take. */
export type AnyKind = Kind<Form, object>;
export type AnyLibraryKind = LibraryKind<Form, object>;

/** The registry of kinds. It is injected into the engine, which never names a kind itself. */
export interface Catalog {
  kinds: ReadonlyMap<string, AnyKind>;
  libraryKinds: ReadonlyMap<string, AnyLibraryKind>;
  /** The fallback for a step whose kind is not registered. */
  unknown: AnyKind;
}

export function createCatalog(
  kinds: readonly AnyKind[],
  libraryKinds: readonly AnyLibraryKind[],
  unknown: AnyKind,
): Catalog {
  return {
    kinds: new Map(kinds.map((kind) => [kind.kind, kind])),
    libraryKinds: new Map(libraryKinds.map((kind) => [kind.kind, kind])),
    unknown,
  };
}

export function kindOf(catalog: Catalog, step: Step): AnyKind {
  const kind = catalog.kinds.get(step.kind);
  return kind?.step ? kind : catalog.unknown;
}

/** The config of a step, an attachment or a library item, with its kind's defaults. */
export function configOf(kind: { form: Form }, holder: { config: object }): object {
  return readConfig(kind.form, holder.config);
}

/** What users call a step: its name, or else its kind. */
export function stepName(catalog: Catalog, step: Step): string {
  return step.name.trim() || kindOf(catalog, step).label;
}

export function reservedToolNames(catalog: Catalog): Set<string> {
  return new Set([...catalog.kinds.values()].flatMap((kind) => kind.tool?.reserves ?? []));
}
