import { Layers } from "lucide";
import type { ReactElement } from "react";
import { findStep } from "../../engine/document/lookup.ts";
import { kindOf, stepName } from "../../engine/kinds/catalog.ts";
import { allCommands, isEnabled, runCommand } from "../commands/registry.ts";
import { useProjectContext } from "../state/document.ts";
import { reveal } from "../state/view.ts";
import { Shortcut } from "../ui/Shortcut.tsx";
import { KindIcon } from "../ui/KindIcon.tsx";
import { Panel, Section } from "../panel/Panel.tsx";

const GROUPS = {
  Edit: /^canvas\.(subflow|duplicate|copy|delete)$/,
  Arrange: /^canvas\.(align|distribute)-/,
};
const MOST_LISTED = 30;

export function SelectionPanel({ ids }: { ids: ReadonlySet<string> }): ReactElement {
  const { project, catalog } = useProjectContext();
  const steps = [...ids].slice(0, MOST_LISTED).flatMap((id) => findStep(project, id) ?? []);
  const commands = allCommands().filter(isEnabled);
  const list = (
    <Section title="Steps">
      <ul className="uses">
        {steps.map((step) => (
          <li key={step.id}>
            <button type="button" onClick={() => reveal(step.id)}>
              <KindIcon kind={kindOf(catalog, step)} size={20} />
              <span className="truncate" dir="auto">
                {stepName(catalog, step)}
              </span>
            </button>
          </li>
        ))}
      </ul>
      {ids.size > MOST_LISTED && <p className="field-help">And {ids.size - MOST_LISTED} more.</p>}
    </Section>
  );
  return (
    <Panel
      look={{ icon: Layers, colour: "slate" }}
      title={`${ids.size.toLocaleString("en")} steps selected`}
      footer={list}
    >
      {Object.entries(GROUPS).map(([group, ids]) => {
        const members = commands.filter((command) => ids.test(command.id));
        return (
          members.length > 0 && (
            <Section key={group} title={group}>
              <ul className="uses">
                {members.map(({ id, label, shortcuts: [shortcut] = [] }) => (
                  <li key={id}>
                    <button type="button" onClick={() => runCommand(id)}>
                      <span className="truncate">{label}</span>
                      {shortcut && (
                        <span aria-hidden>
                          <Shortcut shortcut={shortcut} />
                        </span>
                      )}
                    </button>
                  </li>
                ))}
              </ul>
            </Section>
          )
        );
      })}
    </Panel>
  );
}
