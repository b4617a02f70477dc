import { isSecretName } from "../../expression-lang/index.ts";
import { useState, type ReactElement } from "react";
import { declareSecret } from "../../engine/edits/variables.ts";
import { projectSecrets } from "../../runtime/secrets/needed.ts";
import { SERVICE_KEYS } from "../../runtime/secrets/service-keys.ts";
import { NEEDS_SERVER } from "../live/server.ts";
import { edit, useProjectContext } from "../state/document.ts";
import { localServer } from "../browser/local-server.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Collapsible } from "../ui/Collapsible.tsx";
import { InPageForm } from "../ui/InPageForm.tsx";
import { SecretRow } from "./SecretRow.tsx";
import { useStoredSecrets } from "./store.ts";

function NewSecret(): ReactElement {
  const [name, setName] = useState("");
  function add(): void {
    edit("Add secret", (project) => declareSecret(project, name));
    setName("");
  }
  return (
    <InPageForm className="input-row" onSubmit={add}>
      <input
        aria-label="Name of a new secret"
        placeholder="Name of a new secret, such as crm_key"
        autoComplete="off"
        value={name}
        onChange={({ target }) => setName(target.value.replace(/\s/g, "_"))}
      />
      <Button type="submit" disabled={!isSecretName(name)}>
        Add
      </Button>
    </InPageForm>
  );
}

export function SecretsDialog({ onClose }: { onClose: () => void }): ReactElement {
  const needed = projectSecrets(useProjectContext());
  const { path, secrets, statusOf } = useStoredSecrets();
  const others = secrets.filter(({ name }) => !needed.has(name) && !Object.hasOwn(SERVICE_KEYS, name));
  const row = ([name, hosts]: readonly [string, readonly string[]]): ReactElement => (
    <SecretRow key={name} name={name} hosts={hosts} status={statusOf(name)} />
  );
  const description =
    "A tool refers to a secret as {{vars.name}}. Its value is never in the project, and goes only to web addresses that you approve.";
  return (
    <Dialog onClose={onClose} title="Secrets" description={description}>
      <div className="stack">
        {!localServer && <p className="api-key-offer">Entering their values {NEEDS_SERVER}</p>}
        {needed.size === 0 && <p className="muted">This project refers to no secret yet.</p>}
        {localServer
          ? [...needed].map(row)
          : [...needed.keys()].map((name) => <code key={name}>{name}</code>)}
        <NewSecret />
        {localServer && (
          <div>
            <Collapsible title="Keys for web search and reading pages">
              <div className="stack">
                {Object.entries(SERVICE_KEYS).map(([name, host]) => row([name, [host]]))}
              </div>
            </Collapsible>
            {others.length > 0 && (
              <Collapsible title="Other secrets on this machine" hint={others.length}>
                <div className="stack">{others.map(({ name }) => row([name, []]))}</div>
              </Collapsible>
            )}
          </div>
        )}
        {path && <p className="field-help secret-path">Kept in {path}, which only you can read.</p>}
      </div>
    </Dialog>
  );
}
