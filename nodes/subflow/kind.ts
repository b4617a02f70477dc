import { Workflow } from "lucide";
import { findFlow } from "../../engine/document/lookup.ts";
import { field } from "../../engine/kinds/field.ts";
import { defineKind } from "../../engine/kinds/kind.ts";
import { finish } from "../../engine/call/move.ts";

export const subflow = defineKind({
  kind: "subflow",
  label: "Subflow",
  description: "Runs a reusable flow and comes back.",
  icon: Workflow,
  colour: "violet",
  group: "Flow",
  form: { flow: field.reference("Subflow", "subflow", { required: true }) },
  step: {
    summary({ flow }, { project }) {
      const found = findFlow(project, flow);
      return found ? [`Runs ${found.name || "a subflow"}`] : [];
    },
    routes: () => true,
    subflow: ({ flow }) => flow,
  },
  behaviour: {
    calling: { enter: () => ({ do: "call-subflow" }) },
    returned: { enter: () => finish("done") },
  },
});
