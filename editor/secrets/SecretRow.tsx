import { KeyRound, Trash2, X } from "lucide-react";
import { useState, type ReactElement } from "react";
import type { Result } from "../../utils/result.ts";
import type { SecretStatus } from "../../runtime/secrets/secret-file.ts";
import { SERVICE_KEYS } from "../../runtime/secrets/service-keys.ts";
import { Verdict } from "../live/Labelled.tsx";
import { Button } from "../ui/Button.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { InPageForm } from "../ui/InPageForm.tsx";
import { changeSecret, lackOf, removeSecret } from "./store.ts";

interface Props {
  name: string;
  /** Where this project would send it. */
  hosts: readonly string[];
  status: SecretStatus | undefined;
}

export function SecretRow({ name, hosts, status }: Props): ReactElement {
  const [value, setValue] = useState("");
  const [step, setStep] = useState<"replacing" | "removing">();
  const [fault, setFault] = useState<string>();
  const lack = lackOf(status, hosts);
  const unapproved = hosts.filter((host) => !status?.hosts.includes(host));
  const entering = !status?.source || step === "replacing";

  async function change(changing: Promise<Result<unknown>>): Promise<void> {
    const changed = await changing;
    setFault(changed.ok ? undefined : changed.message);
    if (!changed.ok) return;
    setValue("");
    setStep(undefined);
  }

  return (
    <div className="secret-row" role="group" aria-label={`Secret ${name}`}>
      <div className="action-row">
        <KeyRound size={14} />
        <code className="truncate">{name}</code>
        <span className="standing" data-good={!lack}>
          {lack ?? (status?.source === "file" ? "Saved" : "From the environment")}
        </span>
        {status?.source === "file" && !step && (
          <span className="secret-actions">
            <Button size="small" variant="ghost" onClick={() => setStep("replacing")}>
              Replace
            </Button>
            <IconButton
              size="small"
              label={`Forget ${name}`}
              icon={<Trash2 />}
              onClick={() => setStep("removing")}
            />
          </span>
        )}
      </div>
      {step === "removing" && (
        <div className="action-row">
          <p>No project on this machine will have it any more.</p>
          <Button size="small" variant="danger" onClick={() => void change(removeSecret(name))}>
            Forget it
          </Button>
          <Button size="small" onClick={() => setStep(undefined)}>
            Keep it
          </Button>
        </div>
      )}
      {entering && (
        <InPageForm
          className="input-row"
          onSubmit={() => void change(changeSecret(name, { value, approve: unapproved }))}
        >
          <input
            type="password"
            autoComplete="off"
            aria-label={`Value of ${name}`}
            placeholder="Paste the value"
            value={value}
            onChange={({ target }) => setValue(target.value)}
          />
          <Button type="submit">Save</Button>
        </InPageForm>
      )}
      {entering && unapproved.length > 0 && (
        <p className="field-help">
          Saving lets it go to <strong>{unapproved.join(" and ")}</strong>.
        </p>
      )}
      {!entering &&
        unapproved.map((host) => (
          <div className="api-key-offer" key={host}>
            <p>
              This project would send it to <strong>{host}</strong>. Approve only a host that the key is for.
            </p>
            <Button size="small" onClick={() => void change(changeSecret(name, { approve: [host] }))}>
              Approve {host}
            </Button>
          </div>
        ))}
      {status?.source && status.hosts.length > 0 && (
        <ul className="action-row" aria-label="Approved hosts">
          {status.hosts.map((host) => (
            <li className="host" key={host}>
              {host}
              {!Object.hasOwn(SERVICE_KEYS, name) && (
                <IconButton
                  size="small"
                  label={`Withdraw ${host}`}
                  icon={<X />}
                  onClick={() => void change(changeSecret(name, { withdraw: [host] }))}
                />
              )}
            </li>
          ))}
        </ul>
      )}
      {fault && <Verdict good={false}>{fault}</Verdict>}
    </div>
  );
}
