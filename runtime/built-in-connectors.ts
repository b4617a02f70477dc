import { servicesIn } from "../engine/kinds/service.ts";
import { catalog } from "../nodes/index.ts";
import type { Connector, Connectors } from "./connector.ts";

export const BUILT_IN_SERVICES: readonly string[] = servicesIn(catalog).flatMap(({ id, builtIn }) =>
  builtIn ? [id] : [],
);

/** A service's connector is in the file of its name, and is loaded when it is first used. */
function lazyConnector(service: string): Connector {
  return async (...asked) => {
    const { connector } = (await import(`./connectors/built-in/${service}.ts`)) as { connector: Connector };
    return connector(...asked);
  };
}

/** The connectors for these services. None of them dials, texts or books a callback. */
export function builtInConnectors(on: readonly string[] = BUILT_IN_SERVICES): Connectors {
  const chosen = BUILT_IN_SERVICES.filter((service) => on.includes(service));
  return Object.fromEntries(chosen.map((service) => [service, lazyConnector(service)]));
}
