import { Trash2 } from "lucide-react";
import type { ReactElement } from "react";
import { findStep } from "../../engine/document/lookup.ts";
import type { Step } from "../../engine/document/project.ts";
import { canEnter, canLeaveBy } from "../../engine/edits/links.ts";
import { kindOf, stepName } from "../../engine/kinds/catalog.ts";
import { exitsOf } from "../../engine/kinds/exits.ts";
import type { Exit } from "../../engine/kinds/kind.ts";
import { channelOf, conversationOf, hasConditions } from "../../engine/kinds/traits.ts";
import { silenceRule } from "../../engine/document/silence-rule.ts";
import { channelMark } from "../../engine/kinds/offered-tools.ts";
import { runCommand } from "../commands/registry.ts";
import { CollapsibleFields } from "../fields/CollapsibleFields.tsx";
import { FormView } from "../forms/FormView.tsx";
import { OwnerContext, pathKey } from "../fields/owner.ts";
import { TextInput } from "../fields/TextInput.tsx";
import { useRevealed } from "../fields/use-revealed.ts";
import { SilenceFields } from "../settings/SilenceFields.tsx";
import { useProjectContext } from "../state/document.ts";
import { useProblemsStore, useStepProblems } from "../state/problems.ts";
import { Collapsible } from "../ui/Collapsible.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { Conditions } from "./Conditions.tsx";
import { FromAnywhere } from "./FromAnywhere.tsx";
import { GoesTo } from "./GoesTo.tsx";
import { ModelSees } from "./ModelSees.tsx";
import { Tag, Panel, Section } from "../panel/Panel.tsx";
import { stepOwner } from "./step-owner.ts";
import { Tools } from "./Tools.tsx";

function Exits({ step, exits }: { step: Step; exits: readonly Exit[] }): ReactElement {
  const collapsed = exits.filter((exit) => exit.collapsible);
  const rows = (some: readonly Exit[]): ReactElement[] =>
    some.map((exit) => <GoesTo key={exit.id} step={step} exit={exit} />);
  // Collapsing a single row would save no space.
  if (collapsed.length < 2) return <Section title="Exits">{rows(exits)}</Section>;
  return (
    <Section title="Exits">
      {rows(exits.filter((exit) => !exit.collapsible))}
      <CollapsibleFields
        title="More exits"
        hint={collapsed.length}
        paths={collapsed.map(({ id }) => ["links", id])}
        startsOpen={collapsed.some(({ id }) => Object.hasOwn(step.links, id))}
      >
        {rows(collapsed)}
      </CollapsibleFields>
    </Section>
  );
}

export function StepPanel({ step }: { step: Step }): ReactElement {
  const ctx = useProjectContext();
  const problems = useStepProblems(step.id);
  const revealed = useRevealed("step", step.id);
  const name = stepName(ctx.catalog, step);
  // Problem messages are prefixed with the step's name as of the last check.
  const checked = useProblemsStore((state) => state.ctx && findStep(state.ctx.project, step.id));
  const named = stepName(ctx.catalog, checked ?? step);
  const owner = { ...stepOwner(step.id, problems), revealed, named };

  const kind = kindOf(ctx.catalog, step);
  const only = channelOf(ctx, step);
  const converses = conversationOf(ctx, step) !== undefined;
  const exits = exitsOf(ctx, step).filter(canLeaveBy);
  const outcomes = exits.filter(({ id }) => !step.conditions?.some((condition) => condition.id === id));
  const silence = silenceRule(ctx.project.settings, step);
  const hasFields = Object.values(kind.form).some((field) => !field.hidden && field.only !== "tool");

  return (
    <OwnerContext value={owner}>
      <Panel
        look={kind}
        title={name}
        titleInput={
          <div data-path={pathKey(owner, ["name"])}>
            <TextInput
              aria-label="Step name"
              placeholder={kind.label}
              value={step.name}
              onChange={(text, options) => owner.update("Rename step", ["name"], () => text, options)}
            />
          </div>
        }
        caption={
          <>
            {name === kind.label ? "Click to rename" : kind.label} {only && <Tag>{channelMark(only)}</Tag>}
          </>
        }
        description={kind.description}
        actions={
          canEnter(ctx, step) && (
            <IconButton
              label="Delete this step"
              icon={<Trash2 />}
              onClick={() => runCommand("canvas.delete")}
            />
          )
        }
        problems={problems}
        footer={
          converses && (
            <Section>
              <Collapsible title="What the model sees">
                <ModelSees step={step} />
              </Collapsible>
            </Section>
          )
        }
      >
        {hasFields && (
          <Section>
            <FormView form={kind.form} values={step.config} path={["config"]} />
          </Section>
        )}
        {hasConditions(ctx, step) && (
          <Section title="Conditions">
            <p className="field-help">
              {converses
                ? "After each thing the caller says, the call moves on if one is met."
                : "The call moves on by the first that is met."}{" "}
              Rules come first, from the top.
            </p>
            <Conditions
              step={step}
              conditions={step.conditions ?? []}
              path={["conditions"]}
              noun="condition"
              exits={exits}
            />
          </Section>
        )}
        {outcomes.length > 0 && <Exits step={step} exits={outcomes} />}
        {converses && <Tools step={step} />}
        {canEnter(ctx, step) && (
          <Section>
            <FromAnywhere step={step} />
          </Section>
        )}
        {converses && (
          <Section>
            <CollapsibleFields
              title="When the caller is silent"
              hint={silence.reminders > 0 ? `Reminds after ${silence.remindAfterSeconds} s` : "No reminder"}
              paths={[["silence"]]}
            >
              <p className="field-help">An empty field follows the project's settings.</p>
              <SilenceFields own={step.silence ?? {}} rule={silence} path={["silence"]} />
            </CollapsibleFields>
          </Section>
        )}
      </Panel>
    </OwnerContext>
  );
}
