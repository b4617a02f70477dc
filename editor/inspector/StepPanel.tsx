import { Trash2 } from "lucide-react";
import { type ReactElement, useMemo } from "react";
import { findStep } from "../../engine/document/lookup.ts";
import type { Step } from "../../engine/document/project.ts";
import { canEnter, canLeaveBy } from "../../engine/edits/links.ts";

import { kindOf, stepName } from "../../engine/kinds/catalog.ts";
import { exitsOf } from "../../engine/kinds/exits.ts";
import type { Exit } from "../../engine/kinds/kind.ts";
import { channelOf, conversationOf, hasConditions } from "../../engine/kinds/traits.ts";
import { silenceRule } from "../../engine/kinds/behaviour/converse.ts";
import { channelMark } from "../../engine/kinds/offered-tools.ts";
import { runCommand } from "../commands/registry.ts";
import { FieldFold } from "../fields/FieldFold.tsx";
import { FormView } from "../fields/FormView.tsx";
import { HeldWhileTyping, useTypedAt } from "../fields/HeldWhileTyping.tsx";
import { OwnerContext, pathKey } from "../fields/owner.ts";
import { TextInput } from "../fields/TextInput.tsx";
import { useRevealed } from "../fields/use-revealed.ts";
import { SilenceFields } from "../settings/SilenceFields.tsx";
import { useProjectContext } from "../state/document.ts";
import { useCheckedContext, useStepProblems } from "../state/problems.ts";
import { Fold } from "../ui/Fold.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { KindIcon } from "../ui/KindIcon.tsx";
import { Conditions } from "./Conditions.tsx";
import { FromAnywhere } from "./FromAnywhere.tsx";
import { GoesTo } from "./GoesTo.tsx";
import { ModelSees } from "./ModelSees.tsx";
import { Mark, Panel, Section } from "./Panel.tsx";
import { stepOwner } from "./step-owner.ts";
import { Tools } from "./Tools.tsx";

function Exits({ step, exits }: { step: Step; exits: readonly Exit[] }): ReactElement {
  const folded = exits.filter((exit) => exit.folded);
  const rows = (some: readonly Exit[]): ReactElement[] =>
    some.map((exit) => <GoesTo key={exit.id} step={step} exit={exit} />);
  // A fold for one row would save nothing.
  if (folded.length < 2) return <Section title="Exits">{rows(exits)}</Section>;
  return (
    <Section title="Exits">
      {rows(exits.filter((exit) => !exit.folded))}
      <FieldFold
        title="More exits"
        hint={folded.length}
        paths={folded.map(({ id }) => ["links", id])}
        startsOpen={folded.some(({ id }) => Object.hasOwn(step.links, id))}
      >
        {rows(folded)}
      </FieldFold>
    </Section>
  );
}

export function StepPanel({ step }: { step: Step }): ReactElement {
  const ctx = useProjectContext();
  const problems = useStepProblems(step.id);
  const revealed = useRevealed("step", step.id);
  const typedAt = useTypedAt(step.id);
  const name = stepName(ctx.catalog, step);
  // Its problems call it by the name that it had when they were found.
  const named = stepName(ctx.catalog, findStep(useCheckedContext().project, step.id) ?? step);
  const owner = useMemo(
    () => ({ ...stepOwner(step.id, problems), revealed, typedAt, named }),
    [step.id, problems, revealed, typedAt, named],
  );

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
        icon={<KindIcon kind={kind} size={28} />}
        title={name}
        titleInput={
          <HeldWhileTyping path={["name"]}>
            <div data-path={pathKey(owner, ["name"])}>
              <TextInput
                aria-label="Step name"
                placeholder={kind.label}
                value={step.name}
                onChange={(text, options) => owner.update("Rename step", ["name"], () => text, options)}
              />
            </div>
          </HeldWhileTyping>
        }
        caption={
          <>
            {name === kind.label ? "Click to rename" : kind.label} {only && <Mark>{channelMark(only)}</Mark>}
          </>
        }
        description={kind.description}
        actions={
          canEnter(ctx, step) && (
            <HeldWhileTyping>
              <IconButton
                label="Delete this step"
                icon={<Trash2 />}
                onClick={() => runCommand("canvas.delete")}
              />
            </HeldWhileTyping>
          )
        }
        problems={problems}
        footer={
          converses && (
            <HeldWhileTyping>
              <Section>
                <Fold title="What the model sees">
                  <ModelSees step={step} />
                </Fold>
              </Section>
            </HeldWhileTyping>
          )
        }
      >
        {hasFields && (
          <HeldWhileTyping path={["config"]}>
            <Section>
              <FormView form={kind.form} values={step.config} path={["config"]} />
            </Section>
          </HeldWhileTyping>
        )}
        {hasConditions(ctx, step) && (
          <HeldWhileTyping path={["conditions"]}>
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
          </HeldWhileTyping>
        )}
        {outcomes.length > 0 && (
          <HeldWhileTyping>
            <Exits step={step} exits={outcomes} />
          </HeldWhileTyping>
        )}
        {converses && (
          <HeldWhileTyping path={["tools"]}>
            <Tools step={step} />
          </HeldWhileTyping>
        )}
        {canEnter(ctx, step) && (
          <HeldWhileTyping path={["anywhere"]}>
            <Section>
              <FromAnywhere step={step} />
            </Section>
          </HeldWhileTyping>
        )}
        {converses && (
          <HeldWhileTyping path={["silence"]}>
            <Section>
              <FieldFold
                title="When the caller is silent"
                hint={silence.reminders > 0 ? `Reminds after ${silence.remindAfterSeconds} s` : "No reminder"}
                paths={[["silence"]]}
              >
                <p className="field-help">An empty field follows the project's settings.</p>
                <SilenceFields own={step.silence ?? {}} rule={silence} path={["silence"]} />
              </FieldFold>
            </Section>
          </HeldWhileTyping>
        )}
      </Panel>
    </OwnerContext>
  );
}
