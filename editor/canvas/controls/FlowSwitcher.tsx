import { ChevronDown, ChevronRight, Pencil, Plus, Trash2, Workflow } from "lucide-react";
import { useState, type FormEvent, type ReactElement } from "react";
import { findFlow, mainFlow } from "../../../engine/document/lookup.ts";
import type { Flow } from "../../../engine/document/project.ts";
import { addSubflow, deleteSubflow, renameFlow } from "../../../engine/edits/subflows.ts";
import { useCommands } from "../../commands/registry.ts";
import { currentContext, edit, newId, undo, useDocument } from "../../state/document.ts";
import { showFlow, useView } from "../../state/view.ts";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { Menu, type MenuItem } from "../../ui/Menu.tsx";
import { toast } from "../../ui/toast.ts";
import { canEdit, useCanEdit } from "../state.ts";

const MAIN_NAME = "Main flow";

function create(name: string): void {
  const id = newId();
  edit("Add subflow", () => addSubflow(currentContext(), id, name, newId));
  showFlow(id);
}

function remove(flow: Flow): void {
  edit("Delete subflow", (project) => deleteSubflow(project, flow.id));
  const { past } = useDocument.getState();
  const run = (): void => (useDocument.getState().past === past ? undo() : undefined);
  toast(`Deleted the subflow “${flow.name}”.`, { action: { label: "Undo", run } });
}

function NameDialog({ flow, onClose }: { flow: Flow | undefined; onClose: () => void }): ReactElement {
  const [name, setName] = useState(flow?.name ?? "");
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    const chosen = name.trim() || "New subflow";
    if (flow) edit("Rename subflow", () => renameFlow(currentContext(), flow.id, chosen));
    else create(chosen);
    onClose();
  };
  return (
    <Dialog
      open
      onOpenChange={onClose}
      size="small"
      title={flow ? "Rename this subflow" : "New subflow"}
      description={
        flow ? undefined : "A part of the call that you draw once and run from anywhere with a Subflow step."
      }
    >
      <form className="flow-name" onSubmit={submit}>
        <input
          aria-label="Subflow name"
          placeholder="A name, such as Check identity"
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <Button type="submit" variant="primary">
          {flow ? "Rename" : "Create"}
        </Button>
      </form>
    </Dialog>
  );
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

  useCommands([
    {
      id: "canvas.new-subflow",
      label: "New subflow",
      group: "Canvas",
      enabled: canEdit,
      run: () => setNaming("new"),
    },
    {
      id: "canvas.main-flow",
      label: "Go to the main flow",
      group: "Canvas",
      enabled: () => flow !== main,
      run: () => showFlow(main.id),
    },
  ]);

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
      {naming && <NameDialog flow={naming === "this" ? flow : undefined} onClose={() => setNaming(null)} />}
    </nav>
  );
}
