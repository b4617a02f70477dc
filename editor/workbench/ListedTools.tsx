import { Play, RefreshCw } from "lucide-react";
import { useState, type ReactElement } from "react";
import type { JsonObject } from "../../utils/json.ts";
import { fail, type Result } from "../../utils/result.ts";
import { reservedToolNames } from "../../engine/kinds/catalog.ts";
import type { Usable } from "../../engine/kinds/operation.ts";
import { excerpt } from "../../utils/text.ts";
import type { McpServerConfig, McpToolRow } from "../../nodes/mcp-server/kind.ts";
import { Verdict } from "../live/Labelled.tsx";
import { NEEDS_SERVER } from "../live/server.ts";
import { useProjectContext } from "../state/document.ts";
import { localServer } from "../browser/local-server.ts";
import { Button } from "../ui/Button.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { Switch } from "../ui/Switch.tsx";
import { LackingSecrets } from "../secrets/LackingSecrets.tsx";
import { changeItem } from "./change-item.ts";
import { TrialDialog } from "./TrialDialog.tsx";

export function ListedTools({ used }: { used: Usable }): ReactElement {
  const ctx = useProjectContext();
  const [found, setFound] = useState<Result<McpToolRow[]> | "asking">();
  const [tried, setTried] = useState<number>();
  const { item } = used;
  const { tools: rows } = used.config as McpServerConfig;
  const tools = used.operation.tools(used.config, item);
  const reserved = reservedToolNames(ctx.catalog);
  const withRow = (index: number, changes: Partial<McpToolRow>): JsonObject => ({
    tools: rows.with(index, { ...(rows[index] as McpToolRow), ...changes }),
  });

  async function discover(): Promise<void> {
    setFound("asking");
    const listed =
      (await localServer?.request<McpToolRow[]>("POST", "live/discover", {
        ...item.config,
        tools: undefined,
      })) ?? fail(`Discovering tools ${NEEDS_SERVER}`);
    setFound(listed);
    if (!listed.ok) return;
    // Keep each tool's sample and read-only flag across rediscovery.
    const merged = listed.value.map((row) => {
      const { sample, readOnly } = rows.find(({ name }) => name === row.name) ?? row;
      return { ...row, sample, readOnly };
    });
    changeItem("Discover tools", item.id, () => ({ tools: merged }));
  }

  const trying = tried === undefined ? undefined : tools[tried];
  return (
    <div className="stack" role="group" aria-label="Its tools">
      <LackingSecrets item={item} />
      <div className="action-row">
        <Button
          size="small"
          variant={rows.length === 0 ? "primary" : "secondary"}
          icon={<RefreshCw />}
          disabled={found === "asking"}
          onClick={() => void discover()}
        >
          Discover tools
        </Button>
        {typeof found === "object" && (
          <Verdict good={found.ok}>
            {found.ok ? `The server lists ${found.value.length}.` : found.message}
          </Verdict>
        )}
      </div>
      {rows.map(({ name, description, readOnly }, index) => (
        <div className="form-card" key={name} role="group" aria-label={name}>
          <div className="form-card-head">
            <code className="form-card-title truncate">{name}</code>
            <IconButton size="small" label={`Run ${name}`} icon={<Play />} onClick={() => setTried(index)} />
          </div>
          {description && <p className="field-help">{excerpt(description, 200)}</p>}
          {reserved.has(tools[index]?.name ?? "") && (
            <Verdict good={false}>Agents do not get it: a built-in tool has its name.</Verdict>
          )}
          <Switch
            label="It only looks something up"
            checked={readOnly}
            onChange={(on) => changeItem(`Change ${name}`, item.id, () => withRow(index, { readOnly: on }))}
          />
        </div>
      ))}
      {rows.length > 0 && (
        <p className="field-help">
          A simulated call runs only the tools that look something up. The others answer from their samples.
        </p>
      )}
      {trying && tried !== undefined && (
        <TrialDialog
          used={used}
          tool={trying}
          sampleIn={(_config, sample) => withRow(tried, { sample })}
          onClose={() => setTried(undefined)}
        />
      )}
    </div>
  );
}
