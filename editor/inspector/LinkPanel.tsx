import { Spline } from "lucide";
import { Trash2 } from "lucide-react";
import type { ReactElement } from "react";
import type { Step } from "../../engine/document/project.ts";
import { unlink } from "../../engine/edits/links.ts";
import { stepName } from "../../engine/kinds/catalog.ts";
import type { Exit } from "../../engine/kinds/kind.ts";
import { OwnerContext } from "../fields/owner.ts";
import { edit, useProjectContext } from "../state/document.ts";
import { useStepProblems } from "../state/problems.ts";
import { reveal, selectLink } from "../state/view.ts";
import { Button } from "../ui/Button.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { ConditionTest } from "./ConditionTest.tsx";
import { GoesTo } from "./GoesTo.tsx";
import { Panel, Section } from "../panel/Panel.tsx";
import { stepOwner } from "./step-owner.ts";

export function LinkPanel({ step, exit }: { step: Step; exit: Exit }): ReactElement {
  const from = stepName(useProjectContext().catalog, step);
  const owner = { ...stepOwner(step.id, useStepProblems(step.id)), named: from };
  const index = step.conditions?.findIndex(({ id }) => id === exit.id) ?? -1;
  const condition = step.conditions?.[index];
  function remove(): void {
    edit("Remove link", (project) => unlink(project, step.id, exit.id));
    selectLink(null);
  }
  return (
    <OwnerContext value={owner}>
      <Panel
        look={{ icon: Spline, colour: "slate" }}
        title={exit.label}
        caption="Link"
        description={`The call follows this link when it leaves “${from}” by this exit.`}
        actions={<IconButton label="Delete this link" icon={<Trash2 />} onClick={remove} />}
        footer={
          <Section>
            <Button onClick={() => reveal(step.id, ["links", exit.id])}>
              <span className="truncate">Open “{from}”</span>
            </Button>
          </Section>
        }
      >
        <Section>
          {condition && <ConditionTest test={condition} path={["conditions", index]} />}
          <GoesTo step={step} exit={exit} label="Goes to" />
        </Section>
      </Panel>
    </OwnerContext>
  );
}
