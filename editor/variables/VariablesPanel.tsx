import { Braces, Plus } from "lucide-react";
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
import { SubjectList } from "../panel/SubjectList.tsx";
import { currentContext, edit, useDocument, useProjectContext } from "../state/document.ts";
import { openSubject } from "../state/view.ts";
import { Button } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { KindIcon } from "../ui/KindIcon.tsx";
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
  const readOnly = useDocument((state) => state.readOnly);
  const uses = variableUses(ctx);
  const entries = [...projectVariables(ctx).values()].map((variable) => ({
    id: variable.name,
    label: variable.name,
    detail: summary(variable),
    keywords: variable.declared?.description,
    icon: <KindIcon kind={VARIABLE_LOOKS[variable.type]} />,
    group: GROUPS[variable.declared ? (BUILT_IN_VARIABLES.includes(variable.declared) ? 2 : 0) : 1],
    uses: uses.get(variable.name)?.length ?? 0,
  }));
  return (
    <SubjectList
      type="variable"
      name="variables"
      entries={entries}
      groups={GROUPS}
      add={
        <Button icon={<Plus />} aria-label="Add a variable" disabled={readOnly} onClick={add}>
          Add
        </Button>
      }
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
