import { ChevronDown, ChevronRight, Pencil, Plus, Trash2, Workflow } from "lucide-react";
import { useState, type ReactElement } from "react";
import { findFlow, mainFlow } from "../../../engine/document/lookup.ts";
import type { Flow } from "../../../engine/document/project.ts";
import { addSubflow, deleteSubflow, renameFlow } from "../../../engine/edits/subflows.ts";
import { useCommands, inGroup } from "../../commands/registry.ts";
import { currentContext, edit, newId, undo, useDocument } from "../../state/document.ts";
import { showFlow, useView } from "../../state/view.ts";
import { Button } from "../../ui/Button.tsx";
import { Menu, type MenuItem } from "../../ui/Menu.tsx";
import { NameDialog } from "../../ui/NameDialog.tsx";
import { toast } from "../../ui/toast.ts";
import { canEdit, useCanEdit } from "../state.ts";

const MAIN_NAME = "Main flow";
const DEFAULT_NAME = "New subflow";

function create(name: string): void {
  const id = newId();
  edit("Add subflow", () => addSubflow(currentContext(), id, name || DEFAULT_NAME, newId));
  showFlow(id);
}

function rename(flow: Flow, name: string): void {
  edit("Rename subflow", () => renameFlow(currentContext(), flow.id, name || DEFAULT_NAME));
}

function remove(flow: Flow): void {
  edit("Delete subflow", (project) => deleteSubflow(project, flow.id));
  const { past } = useDocument.getState();
  const run = (): void => (useDocument.getState().past === past ? undo() : undefined);
  toast(`Deleted the subflow “${flow.name}”.`, { action: { label: "Undo", run } });
}

export function FlowSwitcher(): ReactElement {
  // Re-renders when a flow is added, removed or renamed, but not when a step is edited.
  useDocument((state) => JSON.stringify(state.project.flows.map(({ id, name }) => [id, name])));
  const { project } = currentContext();
  const flowId = useView((view) => view.flowId);
  const editable = useCanEdit();
  const [naming, setNaming] = useState<"new" | "this" | null>(null);
  const main = mainFlow(project);
  const flow = findFlow(project, flowId) ?? main;
  const nameOf = (each: Flow): string => (each === main ? MAIN_NAME : each.name || "Unnamed subflow");

  useCommands(
    inGroup("Canvas", [
      { id: "canvas.new-subflow", label: "New subflow", enabled: canEdit, run: () => setNaming("new") },
      {
        id: "canvas.main-flow",
        label: "Go to the main flow",
        enabled: () => flow !== main,
        run: () => showFlow(main.id),
      },
    ]),
  );

  const ofThis: MenuItem[] = [
    { label: "Rename this subflow", icon: <Pencil />, onSelect: () => setNaming("this") },
    { label: "Delete this subflow", icon: <Trash2 />, danger: true, onSelect: () => remove(flow) },
  ];
  const edits: MenuItem[] = [
    "separator",
    { label: "New subflow", icon: <Plus />, onSelect: () => setNaming("new") },
    ...(flow === main ? [] : ofThis),
  ];
  const flows = project.flows.map((each) => ({
    label: nameOf(each),
    checked: each === flow,
    onSelect: () => showFlow(each.id),
  }));
  const nameDialog = {
    label: "Subflow name",
    placeholder: "A name, such as Check identity",
    onClose: () => setNaming(null),
  };

  return (
    <nav className="canvas-bar flow-switcher" aria-label="Flows">
      {flow !== main && (
        <>
          <Button variant="ghost" icon={<Workflow />} onClick={() => showFlow(main.id)}>
            {MAIN_NAME}
          </Button>
          <ChevronRight />
        </>
      )}
      <Menu
        items={editable ? [...flows, ...edits] : flows}
        trigger={
          <Button variant="ghost" icon={flow === main && <Workflow />}>
            <span className="truncate">{nameOf(flow)}</span>
            <ChevronDown />
          </Button>
        }
      />
      {naming === "new" && (
        <NameDialog
          {...nameDialog}
          title="New subflow"
          description="A part of the call that you draw once and run from anywhere with a Subflow step."
          action="Create"
          onName={create}
        />
      )}
      {naming === "this" && (
        <NameDialog
          {...nameDialog}
          title="Rename this subflow"
          initial={flow.name}
          action="Rename"
          onName={(name) => rename(flow, name)}
        />
      )}
    </nav>
  );
}
