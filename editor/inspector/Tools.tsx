import { type ReactElement, useState } from "react";
import type { JsonObject } from "../../utils/json.ts";
import type { Step } from "../../engine/document/project.ts";
import { type AnyKind, configOf } from "../../engine/kinds/catalog.ts";
import { channelMark } from "../../engine/kinds/offered-tools.ts";
import { Combobox } from "../fields/Combobox.tsx";
import { focusField } from "../fields/focus.ts";
import { pathKey, useOwner } from "../fields/owner.ts";
import { matching, type Suggestion } from "../fields/suggestions.ts";
import { newId, useBehaviour } from "../state/document.ts";
import { KindIcon } from "../ui/KindIcon.tsx";
import { Tag, Section } from "../panel/Panel.tsx";
import { useAgentAt, offersAt } from "./tool-standing.ts";
import { ToolCard } from "./ToolCard.tsx";

function toolLabel(kind: AnyKind): string {
  return kind.tool?.label ?? kind.label;
}

export function Tools({ step }: { step: Step }): ReactElement {
  const ctx = useBehaviour();
  const owner = useOwner();
  const [made, setMade] = useState<string>();
  const { tools = [] } = step;
  const agent = useAgentAt(ctx, step);
  const offers = agent ? offersAt(ctx, step, agent) : [];
  const everyOffered = offers.flatMap(({ offered }) => offered);
  const kindsOffered = (where: (id: string, holder: string) => boolean): AnyKind[] =>
    [
      ...new Set(
        everyOffered.filter(({ attachment, holder }) => where(attachment.id, holder)).map(({ kind }) => kind),
      ),
    ].flatMap((kind) => ctx.catalog.kinds.get(kind) ?? []);
  const automatic = kindsOffered((id) => id.startsWith("automatic:"));
  const inherited = kindsOffered((id, holder) => holder !== step.id && !id.startsWith("automatic:"));

  function add(kind: AnyKind, config: JsonObject = {}): void {
    const id = newId();
    const off = kind.tool?.notReady?.(configOf(kind, { config }), ctx) ? { off: true } : {};
    setMade(id);
    owner.update(`Add ${toolLabel(kind)}`, ["tools"], () => [
      ...tools,
      { id, kind: kind.kind, config, ...off },
    ]);
    focusField(owner, ["tools", tools.length]);
  }

  function suggest(search: string): Suggestion[] {
    const addable = [...ctx.catalog.kinds.values()].filter(
      ({ tool, kind }) => tool && (tool.repeatable || !tools.some((each) => each.kind === kind)),
    );
    // Automatic tools are added only to reword them, so they are listed last.
    const entries = addable
      .toSorted((a, b) => Number("automatic" in (a.tool ?? {})) - Number("automatic" in (b.tool ?? {})))
      .map((kind) => {
        const only = kind.channel?.(configOf(kind, { config: {} }), ctx);
        return {
          key: kind.kind,
          label: toolLabel(kind),
          detail: only && channelMark(only),
          description: kind.description,
          keywords: `${kind.description} ${kind.tool?.reserves.join(" ")}`,
          icon: <KindIcon kind={kind} size={20} />,
          pick: () => add(kind),
        };
      });
    const presets = addable.flatMap((kind) =>
      (kind.tool?.presets?.(ctx) ?? []).map(({ label, like, config }) => ({
        key: JSON.stringify(config),
        label,
        detail: like.label,
        description: like.description,
        icon: <KindIcon kind={like} size={20} />,
        pick: () => add(kind, config),
      })),
    );
    return matching<Suggestion>([...presets, ...entries], search);
  }

  return (
    <Section title="Tools">
      <p className="field-help">
        {agent?.id === step.id
          ? "What this agent can do, beside talking, for as long as it has the call."
          : "What the agent can also do while the call is at this step."}
        {inherited.length > 0 && ` ${agent?.name} already has: ${inherited.map(toolLabel).join(", ")}.`}
      </p>
      <div className="form-cards">
        {tools.map((attachment, index) => (
          <ToolCard
            key={attachment.id}
            attachment={attachment}
            index={index}
            offers={offers}
            startsOpen={made === attachment.id}
          />
        ))}
        {automatic.map((kind) => (
          <div className="automatic-tool" key={kind.kind}>
            <KindIcon kind={kind} size={20} />
            <span className="truncate">{toolLabel(kind)}</span>
            <Tag>Automatic</Tag>
          </div>
        ))}
        <div data-path={pathKey(owner, ["tools"])}>
          <Combobox aria-label="Add a tool" placeholder="Add a tool" text="" suggest={suggest} />
        </div>
      </div>
    </Section>
  );
}
