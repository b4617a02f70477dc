import { ArrowUpRight, Plus, Unlink } from "lucide-react";
import { type ReactElement, useId } from "react";
import { own } from "../../utils/json.ts";
import { flowOfStep } from "../../engine/document/lookup.ts";
import type { Step } from "../../engine/document/project.ts";
import { canEnter, link, unlink } from "../../engine/edits/links.ts";
import { createStep } from "../../engine/edits/steps.ts";
import { kindOf, stepName } from "../../engine/kinds/catalog.ts";
import { exitsOf, exitTarget } from "../../engine/kinds/exits.ts";
import type { Exit, ProjectContext } from "../../engine/kinds/kind.ts";
import { summaryOf } from "../../engine/kinds/traits.ts";
import { addChoice } from "../canvas/actions/add.ts";
import { Combobox } from "../fields/Combobox.tsx";
import { focusField } from "../fields/focus.ts";
import { isInside, pathKey } from "../fields/owner.ts";
import { ProblemList } from "../fields/ProblemList.tsx";
import { matching, type Suggestion } from "../fields/suggestions.ts";
import { choicesFor } from "../canvas/step-choices.ts";
import { edit, useProjectContext } from "../state/document.ts";
import { useStepProblems } from "../state/problems.ts";
import { reveal } from "../state/view.ts";
import { IconButton } from "../ui/IconButton.tsx";
import { KindIcon } from "../ui/KindIcon.tsx";

function targetsFor(ctx: ProjectContext, step: Step, exit: Exit, search: string): Suggestion[] {
  const steps = (flowOfStep(ctx.project, step.id)?.steps ?? []).filter((each) => canEnter(ctx, each));
  const entries = steps.toReversed().map((target) => {
    const kind = kindOf(ctx.catalog, target);
    return { label: stepName(ctx.catalog, target), keywords: kind.label, kind, target };
  });
  return matching(entries, search).map(({ label, kind, target }) => ({
    key: target.id,
    label,
    detail: target === step ? "This step again" : (summaryOf(ctx, target)[0] ?? kind.label),
    icon: <KindIcon kind={kind} size={20} />,
    pick: () => edit("Link steps", (project) => link(project, step.id, exit.id, target.id)),
  }));
}

function newStepsFor(ctx: ProjectContext, step: Step, exit: Exit, search: string): Suggestion[] {
  const flow = flowOfStep(ctx.project, step.id);
  const choices = flow
    ? choicesFor(ctx, flow).filter(({ kind, config }) => canEnter(ctx, createStep("", kind.kind, config)))
    : [];
  const entries = choices.map((choice) => ({
    key: `new ${choice.label}`,
    label: `New step: ${choice.label}`,
    icon: <Plus size={20} viewBox="-4 -4 32 32" />,
    pick(): void {
      const id = addChoice(choice, { from: { step: step.id, exit: exit.id } });
      // The new step's form replaces this one, so move focus into it.
      if (id) focusField({ id }, ["name"]);
    },
  }));
  return matching(entries, search);
}

function whenUnlinked(ctx: ProjectContext, step: Step, exit: Exit): string {
  const fallback = exit.fallback && exitsOf(ctx, step).find(({ id }) => id === exit.fallback);
  return exit.unlinked ?? (fallback ? `As “${fallback.label}”` : "Pick a step");
}

/** Where one exit leads. This is how steps are linked by keyboard. */
export function GoesTo({ step, exit, label }: { step: Step; exit: Exit; label?: string }): ReactElement {
  const id = useId();
  const ctx = useProjectContext();
  const path = ["links", exit.id];
  const problems = useStepProblems(step.id).filter((problem) =>
    problem.path ? isInside(problem.path, path) : problem.exit === exit.id,
  );
  const target = exitTarget(ctx, step, exit);
  const targetName = target ? stepName(ctx.catalog, target) : "";
  const remove = (): void => edit("Remove link", (project) => unlink(project, step.id, exit.id));

  function suggest(search: string): Suggestion[] {
    const linked = own(step.links, exit.id) !== undefined && search === "";
    const none = {
      key: "",
      label: "Remove the link",
      icon: <Unlink size={20} viewBox="-4 -4 32 32" />,
      pick: remove,
    };
    return [
      ...(linked ? [none] : []),
      ...targetsFor(ctx, step, exit, search),
      ...newStepsFor(ctx, step, exit, search),
    ];
  }

  function settle(search: string): void {
    if (search.trim() === "") return remove();
    const found = targetsFor(ctx, step, exit, search);
    if (found.length === 1 || found[0]?.label.toLowerCase() === search.trim().toLowerCase()) found[0]?.pick();
  }

  return (
    <div className="goes-to" data-path={pathKey(step, path)}>
      <label htmlFor={id} dir="auto">
        {label ?? exit.label}
      </label>
      <div className="input-row">
        <Combobox
          id={id}
          aria-label={label ? undefined : `${exit.label} goes to`}
          text={targetName}
          placeholder={whenUnlinked(ctx, step, exit)}
          suggest={suggest}
          onLeave={settle}
        />
        {target && (
          <IconButton
            size="small"
            label={`Open ${targetName}`}
            icon={<ArrowUpRight />}
            onClick={() => reveal(target.id)}
          />
        )}
      </div>
      {exit.never && problems.length === 0 && <p className="field-help">Never taken. {exit.never}.</p>}
      <ProblemList problems={problems} />
    </div>
  );
}
