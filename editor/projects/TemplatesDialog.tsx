import { FileUp, Plus } from "lucide-react";
import { useEffect, useState, type ReactElement, type ReactNode } from "react";
import type { Result } from "../../utils/result.ts";
import { counted } from "../../utils/text.ts";
import { closeDialog } from "../state/overlays.ts";
import { runCommand } from "../commands/registry.ts";
import { currentContext } from "../state/document.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { KindIcon } from "../ui/KindIcon.tsx";
import { Progress } from "../ui/Progress.tsx";
import { announceRefusal } from "./import-file.ts";
import { openAsNew } from "./open-project.ts";
import { FIRST_TEMPLATE, listTemplates, readTemplate, type Template } from "./templates.ts";
import "./projects.css";

const ICONS_SHOWN = 6;

async function openTemplate({ file, name }: Template): Promise<void> {
  const template = await readTemplate(file);
  if (template.ok) await openAsNew(template.value);
  else announceRefusal(name, template.message);
}

function TemplateCard({ template, all }: { template: Template; all: readonly Template[] }): ReactElement {
  // The rarest kinds are the most distinctive.
  const uses = (kind: string): number => all.filter(({ kinds }) => kinds.includes(kind)).length;
  const kinds = template.kinds
    .toSorted((a, b) => uses(a) - uses(b))
    .flatMap((kind) => currentContext().catalog.kinds.get(kind) ?? []);
  return (
    <button type="button" className="template-card" onClick={() => openTemplate(template)}>
      <strong>{template.name}</strong>
      <span className="muted">{template.description}</span>
      <span className="template-facts">
        {kinds.slice(0, ICONS_SHOWN).map((kind) => (
          <KindIcon key={kind.kind} kind={kind} size={20} />
        ))}
        <span>{counted(template.steps, "step")}</span>
      </span>
    </button>
  );
}

interface StartCardProps {
  icon: ReactNode;
  title: string;
  command: string;
  children: string;
}

function StartCard({ icon, title, command, children }: StartCardProps): ReactElement {
  return (
    <button type="button" className="start-card" onClick={() => runCommand(command)}>
      <span className="empty-state-icon">{icon}</span>
      <strong>{title}</strong>
      <span className="muted">{children}</span>
    </button>
  );
}

export function TemplatesDialog(): ReactElement {
  const [templates, setTemplates] = useState<Result<Template[]>>();
  useEffect(() => void listTemplates().then(setTemplates), []);
  const isFirst = (template: Template): number => Number(template.file === FIRST_TEMPLATE);
  return (
    <Dialog
      onClose={closeDialog}
      size="large"
      title="Start a new project"
      description="The project that is open now stays in your list."
    >
      <div className="start-cards">
        <StartCard icon={<Plus />} title="Blank project" command="project.new">
          Draw a call from its first step.
        </StartCard>
        <StartCard icon={<FileUp />} title="Open a file" command="project.open-file">
          A project, or an agent from another builder.
        </StartCard>
      </div>
      <h3 className="section-title">Templates</h3>
      {!templates && <Progress label="Loading the templates" />}
      {templates?.ok === false && <p role="alert">{templates.message}</p>}
      <div className="template-cards">
        {templates?.ok &&
          templates.value
            .toSorted((a, b) => isFirst(b) - isFirst(a))
            .map((template) => (
              <TemplateCard key={template.file} template={template} all={templates.value} />
            ))}
      </div>
    </Dialog>
  );
}
