import { useState, type ReactElement } from "react";
import { templateVariables } from "../../expression-lang/index.ts";
import { projectVariables } from "../../engine/kinds/variable-scope.ts";
import type { JsonObject } from "../../utils/json.ts";
import type { LibraryItem } from "../../engine/document/project.ts";
import { hostOf } from "../../nodes/api-tool/address.ts";
import { asText } from "../../utils/json-text.ts";
import { Labelled, Verdict } from "../live/Labelled.tsx";
import { currentContext } from "../state/document.ts";
import { localServer } from "../browser/local-server.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { toast } from "../ui/toast.ts";
import { readCurl } from "./curl.ts";
import { holdsApiKey, moveApiKeys } from "../secrets/api-keys.ts";
import { changeItem } from "./change-item.ts";

/** The item's arguments, and one for each placeholder of the request that names nothing yet. */
function argumentsFor(request: JsonObject, config: JsonObject): JsonObject[] {
  const rows = Array.isArray(config.arguments) ? (config.arguments as JsonObject[]) : [];
  const known = projectVariables(currentContext());
  const names = new Set(templateVariables(JSON.stringify(request)).map(({ name }) => name));
  return [
    ...rows,
    ...[...names]
      .filter((name) => !known.has(name) && !rows.some((row) => row.name === name))
      .map((name) => ({ name })),
  ];
}

export function CurlDialog({ item, onClose }: { item: LibraryItem; onClose: () => void }): ReactElement {
  const [command, setCommand] = useState("");
  const read = command.trim() === "" ? undefined : readCurl(command);
  const request = read?.ok ? read.value : undefined;
  const hosts = hostOf(asText(request?.url));

  async function fillIn(given: JsonObject): Promise<void> {
    const moved = await moveApiKeys(given, item.name, hosts);
    if (!moved.ok) return toast(moved.message, { tone: "danger" });
    const { settings, declare } = moved.value;
    changeItem(
      "Paste a curl command",
      item.id,
      (config) => ({ ...settings, arguments: argumentsFor(settings, config) }),
      declare,
    );
    onClose();
  }

  const footer = (
    <Button variant="primary" disabled={!request} onClick={() => request && void fillIn(request)}>
      Fill in the form
    </Button>
  );
  return (
    <Dialog
      onClose={onClose}
      title="Paste a curl command"
      footer={footer}
      description="It replaces the method, URL, headers, body and authentication. Nothing is sent."
    >
      <div className="stack curl-command">
        <Labelled
          label="Command"
          rows={8}
          placeholder="curl https://api.example.com/orders/{{order_id}} -H 'Authorization: Bearer …'"
          value={command}
          onChange={setCommand}
        />
        {read?.ok === false && <Verdict good={false}>{read.message}</Verdict>}
        {request && (
          <Verdict good>
            {asText(request.method)} to {hosts[0] ?? "its address"}.{" "}
            {holdsApiKey(request) &&
              (localServer
                ? "Its key becomes a secret on this machine, approved for that host."
                : "Its key is left out, and a secret is named in its place.")}
          </Verdict>
        )}
      </div>
    </Dialog>
  );
}
