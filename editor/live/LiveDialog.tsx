import { useState, type ReactElement } from "react";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { allSteps } from "../../engine/document/lookup.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { attachedTools } from "../../engine/kinds/traits.ts";
import { itemsInUse } from "../../runtime/held-back.ts";
import { approvedHost } from "../../runtime/secrets/service-keys.ts";
import { servicesIn, type Service } from "../../engine/kinds/service.ts";
import { useProjectContext } from "../state/document.ts";
import { playAgain, shownSnapshot, useRun } from "../run/store.ts";
import { useView } from "../state/view.ts";
import { localServer } from "../browser/local-server.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Collapsible } from "../ui/Collapsible.tsx";
import { Switch } from "../ui/Switch.tsx";
import { Labelled, Verdict } from "./Labelled.tsx";
import { NEEDS_SERVER } from "./server.ts";
import { ALL_OFF, isLive, modelOf, useLive, type LiveSettings } from "./settings.ts";

const ADDRESSES = ["http://localhost:11434/v1", "http://localhost:8080/v1", "https://api.openai.com/v1"];
const TITLE = "Live mode";

/** The built-in services that this project's calls can ask for. */
function servicesOf(ctx: ProjectContext): Service[] {
  const used = new Set([
    ...allSteps(ctx.project).flatMap((step) =>
      attachedTools(ctx, step).flatMap(({ kind }) => kind.services ?? []),
    ),
    ...itemsInUse(ctx).map(({ operation }) => operation.service),
  ]);
  return servicesIn(ctx.catalog).filter((service) => service.builtIn && used.has(service));
}

/** Lists the hosts, so that the user sees where someone else's project sends data before enabling it. */
function whatItDoes(ctx: ProjectContext, service: Service): string {
  const hosts = itemsInUse(ctx).flatMap(({ operation, config }) =>
    operation.service === service ? (operation.hosts?.(config) ?? []) : [],
  );
  return [service.builtIn?.sends, [...new Set(hosts)].join(", ")].filter(Boolean).join(": ");
}

/** Validates the settings, and sends a new API key to the local server, which alone stores it. */
async function prepareModel(draft: LiveSettings, apiKey: string): Promise<Result<unknown>> {
  const model = modelOf(draft);
  if (!model) return fail("Fill in the model's address and name.");
  if (!model.baseUrl.includes("://") || !approvedHost(model.baseUrl))
    return fail(`The address must look like ${ADDRESSES[0]}.`);
  return apiKey.trim() === "" || !localServer
    ? succeed(null)
    : localServer.request("PUT", "secrets/model-key", { baseUrl: model.baseUrl, key: apiKey });
}

function Settings({ onClose }: { onClose: () => void }): ReactElement {
  const ctx = useProjectContext();
  const services = servicesOf(ctx);
  const [draft, setDraft] = useState(useLive.getState());
  const [apiKey, setApiKey] = useState("");
  const [checked, setChecked] = useState<Result<unknown> | "checking">();
  const change = (changes: Partial<LiveSettings>): void => {
    setDraft({ ...draft, ...changes });
    setChecked(undefined);
  };

  async function check(): Promise<void> {
    setChecked("checking");
    const prepared = await prepareModel(draft, apiKey);
    setChecked(
      prepared.ok ? await localServer?.request("POST", "live/check-model", modelOf(draft)) : prepared,
    );
  }

  async function apply(settings: LiveSettings): Promise<void> {
    const prepared = settings.modelOn || apiKey !== "" ? await prepareModel(settings, apiKey) : undefined;
    if (prepared?.ok === false) return setChecked(prepared);
    useLive.setState(settings);
    // Restart a call with no decisions yet, so that the model speaks its opening too.
    if (
      useView.getState().mode === "simulate" &&
      shownSnapshot(useRun.getState())?.turn === 0 &&
      isLive(settings)
    )
      playAgain();
    onClose();
  }

  const footer = (
    <>
      {isLive(useLive.getState()) && (
        <Button onClick={() => void apply({ ...draft, ...ALL_OFF })}>Go offline</Button>
      )}
      <Button variant="primary" onClick={() => void apply(draft)}>
        Apply
      </Button>
    </>
  );
  return (
    <Dialog
      onClose={onClose}
      title={TITLE}
      footer={footer}
      description="Nothing leaves this machine until you turn it on here. A simulated call never dials, texts or books for real."
    >
      <div className="stack">
        <Switch
          label="A real model holds the conversation"
          checked={draft.modelOn}
          onChange={(modelOn) => change({ modelOn })}
        />
        <div className="live-pair">
          <Labelled
            label="Address"
            help="Of OpenAI, or a service that works like it, such as Ollama."
            placeholder={ADDRESSES[0]}
            choices={ADDRESSES}
            value={draft.baseUrl}
            onChange={(baseUrl) => change({ baseUrl })}
          />
          <Labelled
            label="Model"
            help="One that can use tools."
            placeholder="llama3.2"
            value={draft.model}
            onChange={(model) => change({ model })}
          />
          <Labelled
            secret
            label="API key"
            help="Entered once, and kept on this machine for this address alone."
            value={apiKey}
            onChange={setApiKey}
          />
          <Labelled
            label="Search model"
            help="Optional. It lets a knowledge base search by meaning."
            value={draft.embeddingModel}
            onChange={(embeddingModel) => change({ embeddingModel })}
          />
        </div>
        <div className="action-row">
          <Button size="small" disabled={checked === "checking"} onClick={() => void check()}>
            {checked === "checking" ? "Checking…" : "Check the model"}
          </Button>
          {typeof checked === "object" && (
            <Verdict good={checked.ok}>{checked.ok ? "The model answers." : checked.message}</Verdict>
          )}
        </div>
        <Collapsible
          title="Let the model play the caller"
          hint={draft.playsCaller ? "On" : undefined}
          defaultOpen={draft.playsCaller}
        >
          <div className="stack">
            <Switch
              label="The model plays the caller"
              checked={draft.modelOn && draft.playsCaller}
              onChange={(playsCaller) => change({ playsCaller, modelOn: playsCaller || draft.modelOn })}
            />
            <Labelled
              label="Persona"
              rows={2}
              placeholder="In a hurry, and has lost the order number."
              value={draft.persona}
              onChange={(persona) => change({ persona })}
            />
          </div>
        </Collapsible>
        {services.length > 0 && (
          <div className="live-connectors" role="group" aria-label="Real tools">
            <h3>Real tools</h3>
            <p className="field-help">One that is off answers from its sample.</p>
            {services.map((service) => (
              <div key={service.id}>
                <strong>{service.builtIn?.label}</strong>
                <span className="muted">{whatItDoes(ctx, service)}</span>
                <Switch
                  hideLabel
                  label={service.builtIn?.label ?? service.id}
                  checked={draft.connectors.includes(service.id)}
                  onChange={(on) =>
                    change({
                      connectors: on
                        ? [...draft.connectors, service.id]
                        : draft.connectors.filter((other) => other !== service.id),
                    })
                  }
                />
              </div>
            ))}
          </div>
        )}
      </div>
    </Dialog>
  );
}

export function LiveDialog({ onClose }: { onClose: () => void }): ReactElement {
  if (localServer) return <Settings onClose={onClose} />;
  return (
    <Dialog
      onClose={onClose}
      size="small"
      title={TITLE}
      description={`Using a real model or real tools ${NEEDS_SERVER}`}
    >
      <p>Everything else in the simulator works here, with you playing the model and the tools.</p>
    </Dialog>
  );
}
