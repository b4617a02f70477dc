import type { Catalog } from "./catalog.ts";

/** Something outside the call that a kind sends requests to. On a live call, the connector of that id answers. */
export interface Service {
  id: string;
  /** Sending a request twice does no more than sending it once, so a resumed call may send it again. */
  repeatable?: boolean;
  /** Present if Callboard has the connector, and a designer can switch it on: what it is, and what it then sends. */
  builtIn?: { label: string; sends: string };
}

export function servicesIn({ kinds, libraryKinds }: Catalog): Service[] {
  return [
    ...[...libraryKinds.values()].flatMap(({ operation }) => operation?.service ?? []),
    ...[...kinds.values()].flatMap(({ services = [] }) => services),
  ];
}
