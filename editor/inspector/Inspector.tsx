import type { ReactElement } from "react";
import { projectVariables } from "../../engine/kinds/variable-scope.ts";
import { findDestination, findLibraryItem, findStep } from "../../engine/document/lookup.ts";
import { exitsOf } from "../../engine/kinds/exits.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { DestinationPanel } from "../destinations/DestinationPanel.tsx";
import { LibraryItemPanel } from "../library/LibraryItemPanel.tsx";
import { SettingsPanel } from "../settings/SettingsPanel.tsx";
import { useProjectContext } from "../state/document.ts";
import { type Subject, useView } from "../state/view.ts";
import { VariablePanel } from "../variables/VariablePanel.tsx";
import { FlowPanel } from "./FlowPanel.tsx";
import { LinkPanel } from "./LinkPanel.tsx";
import { SelectionPanel } from "./SelectionPanel.tsx";
import { StepPanel } from "./StepPanel.tsx";

function subjectPanel(ctx: ProjectContext, { type, id }: Subject): ReactElement | undefined {
  if (type === "settings") return <SettingsPanel />;
  const known = type === "variable" && projectVariables(ctx).get(id);
  if (known) return <VariablePanel known={known} />;
  const destination = type === "destination" && findDestination(ctx.project, id);
  if (destination) return <DestinationPanel key={id} destination={destination} />;
  const item = type === "library" && findLibraryItem(ctx.project, id);
  return item ? <LibraryItemPanel key={id} item={item} /> : undefined;
}

/** The right panel while designing: the form of whatever is selected. */
export function Inspector(): ReactElement {
  const ctx = useProjectContext();
  const subject = useView((view) => view.subject);
  const selectedLink = useView((view) => view.selectedLink);
  const selectedSteps = useView((view) => view.selectedSteps);
  if (subject) return subjectPanel(ctx, subject) ?? <FlowPanel />;
  if (selectedSteps.size > 1) return <SelectionPanel ids={selectedSteps} />;
  const step = findStep(ctx.project, selectedLink?.step ?? [...selectedSteps][0] ?? "");
  if (!step) return <FlowPanel />;
  if (!selectedLink) return <StepPanel key={step.id} step={step} />;
  const exit = exitsOf(ctx, step).find(({ id }) => id === selectedLink.exit);
  return exit ? <LinkPanel key={`${step.id} ${exit.id}`} step={step} exit={exit} /> : <FlowPanel />;
}
