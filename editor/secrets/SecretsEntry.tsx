import { KeyRound, TriangleAlert } from "lucide-react";
import { useState, type ReactElement } from "react";
import { projectSecrets } from "../../runtime/secrets/needed.ts";
import { useProjectContext } from "../state/document.ts";
import { localServer } from "../browser/local-server.ts";
import { SecretsDialog } from "./SecretsDialog.tsx";
import { lackOf, useStoredSecrets } from "./store.ts";
import "./secrets.css";

/** The entry at the bottom of the Library list. */
export function SecretsEntry(): ReactElement {
  const [open, setOpen] = useState(false);
  const needed = [...projectSecrets(useProjectContext())];
  const { statusOf } = useStoredSecrets();
  const lacking = localServer ? needed.filter(([name, hosts]) => lackOf(statusOf(name), hosts)).length : 0;
  return (
    <div className="secrets-entry">
      <button type="button" className="subject-row" onClick={() => setOpen(true)}>
        <KeyRound size={16} />
        <span className="subject-words">
          <span className="truncate">Secrets</span>{" "}
          <span className="truncate">
            {lacking > 0
              ? `${lacking} to enter or approve`
              : needed.length > 0
                ? `${needed.length} in this project`
                : "Keys, kept out of the project"}
          </span>
        </span>
        {lacking > 0 && <TriangleAlert className="subject-warning" />}
      </button>
      {open && <SecretsDialog onClose={() => setOpen(false)} />}
    </div>
  );
}
