import type { Catalog } from "./catalog.ts";

/** Something outside the call that a kind sends requests to. On a live call, the connector of that id answers. */
export interface Service {
  id: string;
  /** Its requests are idempotent, so a resumed call may send one again. */
  repeatable?: boolean;
  /** Present if Callboard ships the connector: its label in the editor, and what enabling it sends out. */
  builtIn?: { label: string; sends: string };
}

export function servicesIn({ kinds, libraryKinds }: Catalog): Service[] {
  return [
    ...[...libraryKinds.values()].flatMap(({ operation }) => operation?.service ?? []),
    ...[...kinds.values()].flatMap(({ services = [] }) => services),
  ];
}
