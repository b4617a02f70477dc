import type { ReactElement } from "react";
import type { LibraryItem } from "../../engine/document/project.ts";
import { secretsNeeded } from "../../runtime/secrets/needed.ts";
import { useProjectContext } from "../state/document.ts";
import { localServer } from "../browser/local-server.ts";
import { SecretRow } from "./SecretRow.tsx";
import { lackOf, useStoredSecrets } from "./store.ts";

/** The secrets that must be entered or approved before an item can send anything. */
export function LackingSecrets({ item }: { item: LibraryItem }): ReactElement[] {
  const needed = secretsNeeded(useProjectContext(), [item]);
  const { statusOf } = useStoredSecrets();
  return [...needed].flatMap(([name, hosts]) => {
    const status = statusOf(name);
    return localServer && lackOf(status, hosts)
      ? [<SecretRow key={name} name={name} hosts={hosts} status={status} />]
      : [];
  });
}
