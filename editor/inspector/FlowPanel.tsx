import { Workflow } from "lucide";
import { Settings2 } from "lucide-react";
import type { ReactElement } from "react";
import { findFlow, mainFlow } from "../../engine/document/lookup.ts";
import { renameFlow } from "../../engine/edits/subflows.ts";
import { referenceUses } from "../../engine/edits/uses.ts";
import { counted } from "../../utils/text.ts";
import { field } from "../../engine/kinds/field.ts";
import { FieldView } from "../forms/FieldView.tsx";
import { OwnerContext, projectOwner, useSubjectProblems } from "../fields/owner.ts";
import { currentContext, useProjectContext } from "../state/document.ts";
import { openSubject, useView } from "../state/view.ts";
import { Button } from "../ui/Button.tsx";
import { Shortcut } from "../ui/Shortcut.tsx";
import { Panel, Section } from "../panel/Panel.tsx";
import { Uses } from "../panel/Uses.tsx";

const NAME = field.text("Subflow name");
const LESSONS = [
  ["Add a step", "Drag one from the list on the left, or drag from an exit to an empty spot."],
  ["Fill it in", "Select a step, and its form shows here."],
  ["Link it", "Drag from an exit to the next step, or pick that step in the form."],
  ["Try it", "Simulate plays a call, with no phone and no model."],
] as const;

/** What shows while nothing is selected. */
export function FlowPanel(): ReactElement {
  const ctx = useProjectContext();
  const { project } = ctx;
  const flow =
    findFlow(
      project,
      useView((view) => view.flowId),
    ) ?? mainFlow(project);
  const isMain = flow === mainFlow(project);
  const owner = projectOwner(flow.id, [], (before, _, update) =>
    renameFlow({ ...currentContext(), project: before }, flow.id, update(flow.name) as string),
  );
  const footer = (
    <>
      {!isMain && (
        <Uses
          uses={referenceUses(ctx, "subflow").get(flow.id) ?? []}
          none="Nothing runs it yet. Pick it in a Subflow step."
        />
      )}
      <Section title="Building a call">
        <ol className="lessons">
          {LESSONS.map(([title, text]) => (
            <li key={title}>
              <strong>{title}</strong> <span className="muted">{text}</span>
            </li>
          ))}
        </ol>
      </Section>
      <Section>
        <p className="field-head muted">
          Find a step or a command <Shortcut shortcut="Mod+K" />
        </p>
        <p className="field-head muted">
          See every shortcut <Shortcut shortcut="?" />
        </p>
        <Button icon={<Settings2 />} onClick={() => openSubject({ type: "settings" })}>
          Project settings
        </Button>
      </Section>
    </>
  );
  return (
    <Panel
      look={{ icon: Workflow, colour: "slate" }}
      title={isMain ? "Main flow" : flow.name || "Unnamed subflow"}
      caption={counted(flow.steps.length, "step")}
      description={isMain ? project.description : undefined}
      problems={useSubjectProblems("flow", flow.id)}
      footer={footer}
    >
      {!isMain && (
        <OwnerContext value={owner}>
          <Section>
            <FieldView field={NAME} value={flow.name} path={["name"]} />
          </Section>
        </OwnerContext>
      )}
    </Panel>
  );
}
