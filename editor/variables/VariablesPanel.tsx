import { Braces } from "lucide-react";
import type { ReactElement } from "react";
import { freeName } from "../../utils/unique-names.ts";
import { showValue } from "../../expression-lang/index.ts";
import {
  BUILT_IN_VARIABLES,
  type KnownVariable,
  projectVariables,
} from "../../engine/kinds/variable-scope.ts";
import { variableUses } from "../../engine/edits/uses.ts";
import { declareVariable } from "../../engine/edits/variables.ts";
import { TYPE_LABELS } from "../fields/known-variables.ts";
import { SubjectList, AddButton } from "../panel/SubjectList.tsx";
import { currentContext, edit, useProjectContext } from "../state/document.ts";
import { openSubject } from "../state/view.ts";
import { EmptyState } from "../ui/EmptyState.tsx";
import { VARIABLE_LOOKS } from "./variable-look.ts";

const GROUPS = ["Yours", "Set by steps", "In every call"] as const;

function add(): void {
  const known = projectVariables(currentContext());
  const name = freeName("new_variable", (each) => known.has(each), "_");
  edit("Add variable", (project) => declareVariable(project, { name, type: "text" }));
  openSubject({ type: "variable", id: name }, ["name"]);
}

function summary({ type, declared }: KnownVariable): string {
  const initial = declared?.initial ?? null;
  const start = typeof initial === "boolean" ? (initial ? "yes" : "no") : showValue(initial);
  return [TYPE_LABELS[type], declared?.input && "call input", initial !== null && `starts as ${start}`]
    .filter(Boolean)
    .join(" · ");
}

export function VariablesPanel(): ReactElement {
  const ctx = useProjectContext();
  const uses = variableUses(ctx);
  const entries = [...projectVariables(ctx).values()].map((variable) => ({
    id: variable.name,
    label: variable.name,
    detail: summary(variable),
    keywords: variable.declared?.description,
    look: VARIABLE_LOOKS[variable.type],
    group: GROUPS[variable.declared ? (BUILT_IN_VARIABLES.includes(variable.declared) ? 2 : 0) : 1],
    uses: uses.get(variable.name)?.length ?? 0,
  }));
  return (
    <SubjectList
      type="variable"
      name="variables"
      entries={entries}
      groups={GROUPS}
      add={<AddButton aria-label="Add a variable" onClick={add} />}
    >
      {ctx.project.variables.length === 0 && (
        <EmptyState icon={<Braces />} title="None of your own yet">
          A variable remembers something during a call, such as an account number. Add one here, or type a new
          name in any step that asks for one.
        </EmptyState>
      )}
    </SubjectList>
  );
}
