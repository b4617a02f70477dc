import { lazy, Suspense, useState, type ReactElement } from "react";
import { modelOf, useLive } from "../live/settings.ts";

const LiveDialog = lazy(async () => ({ default: (await import("../live/LiveDialog.tsx")).LiveDialog }));

/** Names the model that a trial will call, with a link to its settings. */
export function ModelLink(): ReactElement {
  const [open, setOpen] = useState(false);
  const model = modelOf(useLive());
  return (
    <>
      {model ? `This goes to ${model.baseUrl}. ` : "This needs a model. "}
      <button type="button" className="text-link" onClick={() => setOpen(true)}>
        Model settings
      </button>
      <Suspense>{open && <LiveDialog onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}
