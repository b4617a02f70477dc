import { useEffect, useState, type ComponentType, type ReactElement } from "react";
import { PanelLoading } from "./PanelBoundary.tsx";

/** A component whose code loads on first render. `React.lazy` would show its fallback for at least 300 ms. */
export function onDemand(load: () => Promise<ComponentType>): ComponentType {
  let known: { Loaded?: ComponentType; failure?: Error } = {};
  return function OnDemand(): ReactElement {
    const [{ Loaded, failure }, setOutcome] = useState(known);
    useEffect(() => {
      if (Loaded) return;
      load().then(
        (component) => setOutcome((known = { Loaded: component })),
        (error: Error) => setOutcome({ failure: error }),
      );
    }, [Loaded]);
    if (failure) throw failure;
    return Loaded ? <Loaded /> : <PanelLoading />;
  };
}
