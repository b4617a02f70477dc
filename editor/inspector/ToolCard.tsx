import { ChevronRight, Trash2 } from "lucide-react";
import type { ReactElement } from "react";
import { stepFixer } from "../../engine/checks/check-fields.ts";
import { findStep } from "../../engine/document/lookup.ts";
import type { Attachment, Project } from "../../engine/document/project.ts";
import { configOf } from "../../engine/kinds/catalog.ts";
import { fieldValues } from "../../engine/kinds/config.ts";
import { field } from "../../engine/kinds/field.ts";
import { channelMark } from "../../engine/kinds/offered-tools.ts";
import { CollapsibleFields, useExpanded } from "../fields/CollapsibleFields.tsx";
import { FieldView } from "../forms/FieldView.tsx";
import { FormView } from "../forms/FormView.tsx";
import { focusField } from "../fields/focus.ts";
import { isInside, type Owner, OwnerContext, pathKey, useOwner } from "../fields/owner.ts";
import { ProblemList } from "../fields/ProblemList.tsx";
import { choicesFor } from "../forms/reference-choices.ts";
import { useProjectContext } from "../state/document.ts";
import { Button } from "../ui/Button.tsx";
import { KindIcon } from "../ui/KindIcon.tsx";
import { Switch } from "../ui/Switch.tsx";
import { Tag } from "../panel/Panel.tsx";
import { type Offer, textAdded, whyWithheld } from "./tool-standing.ts";

const WHEN = field.template("When to use it", {
  multiline: true,
  placeholder: "Only once the caller has confirmed their name",
  help: "Added to what the model is told about this tool.",
});
const SAY = field.template("Say while it runs", { placeholder: "One moment, please." });
const DESCRIPTION = field.template("Replacement description", {
  multiline: true,
  help: "Replaces what the model is told about this tool.",
});

interface Props {
  attachment: Attachment;
  index: number;
  offers: readonly Offer[];
  startsOpen: boolean;
}

export function ToolCard({ attachment, index, offers, startsOpen }: Props): ReactElement {
  const ctx = useProjectContext();
  const owner = useOwner();
  const path = ["tools", index];
  const [open, setOpen] = useExpanded([path], startsOpen);
  const known = ctx.catalog.kinds.get(attachment.kind);
  const kind = known ?? ctx.catalog.unknown;
  const form = known?.form ?? {};
  const only = known?.channel?.(configOf(known, attachment), ctx);
  const mark = only && channelMark(only);
  const label = known ? (known.tool?.label ?? known.label) : attachment.kind;
  const values = fieldValues(form, attachment.config, "tool").filter(({ applies }) => applies);
  const [picked] = values.flatMap(({ field: each, value }) =>
    each.type === "reference" ? choicesFor(ctx, each).filter(({ id }) => id === value) : [],
  );
  const title = known?.tool?.repeatable && picked ? picked.label : label;
  const listsDestinations = values.some(
    ({ field: each }) => each.type === "references" && each.to === "destination",
  );
  const added = listsDestinations ? textAdded(offers, attachment.id) : 0;
  const withheld = known
    ? whyWithheld(offers, attachment.id, mark)
    : "This version of Callboard does not know this tool. It is kept as it is.";
  const usual = attachment.whenToUse
    ? undefined
    : offers.flatMap(({ offered }) => offered).find((tool) => tool.attachment === attachment)?.description;
  const ownProblems = owner.problems.filter(
    (problem) =>
      isInside(problem.path, path) &&
      (!open || problem.path?.length === 2 || problem.path?.at(-1) === "config"),
  );

  const notReady = attachment.off ? known?.tool?.notReady?.(configOf(known, attachment), ctx) : undefined;

  /** Picking something that is not ready switches the tool off, in the same undo step. */
  const update: Owner["update"] = (undoLabel, at, change, options = {}) => {
    const holdBack = (project: Project): Project => {
      const edited = findStep(project, owner.id)?.tools?.[index];
      const reason = (each: Attachment): unknown =>
        known?.tool?.notReady?.(configOf(known, each), { ...ctx, project });
      if (!edited || !reason(edited) || reason(attachment)) return project;
      return stepFixer(owner.id)(undoLabel, [...path, "off"], true).apply(project);
    };
    owner.update(undoLabel, at, change, {
      ...options,
      also: (project) => holdBack(options.also?.(project) ?? project),
    });
  };

  function remove(): void {
    owner.update(`Remove ${title}`, path, () => undefined, { dropsExits: true });
    focusField(owner, ["tools"]);
  }

  return (
    <OwnerContext value={{ ...owner, update, named: `${owner.named}: ${label} tool` }}>
      <div
        className="form-card tool-card"
        role="group"
        aria-label={title}
        data-off={attachment.off}
        data-path={pathKey(owner, path)}
      >
        <div className="form-card-head">
          <button
            type="button"
            className="collapsible-title"
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          >
            <ChevronRight size={14} />
            <KindIcon kind={kind} size={20} />
            <span className="truncate">{title}</span> {mark && <Tag>{mark}</Tag>}
          </button>
          <Switch
            hideLabel
            label={`Offer ${title}`}
            checked={!attachment.off}
            disabled={notReady !== undefined}
            onChange={(on) =>
              owner.update(`Switch ${title} ${on ? "on" : "off"}`, [...path, "off"], () => !on || undefined)
            }
          />
        </div>
        {(notReady ?? withheld) && <p className="field-help">{notReady ?? withheld}</p>}
        <ProblemList problems={ownProblems} />
        {open && (
          <>
            {known && <p className="field-help">{known.description}</p>}
            <FormView form={form} values={attachment.config} mount="tool" path={[...path, "config"]} />
            {added > 0 && (
              <p className="field-help">
                With its destinations, this tool adds {added.toLocaleString("en")} characters to what the
                model reads on every turn.
              </p>
            )}
            <FieldView field={WHEN} value={attachment.whenToUse} path={[...path, "whenToUse"]} />
            <CollapsibleFields
              title="Wording"
              hint={attachment.sayWhileRunning || attachment.description}
              paths={[
                [...path, "sayWhileRunning"],
                [...path, "description"],
              ]}
            >
              <FieldView field={SAY} value={attachment.sayWhileRunning} path={[...path, "sayWhileRunning"]} />
              <FieldView
                field={{ ...DESCRIPTION, placeholder: usual }}
                value={attachment.description}
                path={[...path, "description"]}
              />
            </CollapsibleFields>
            <Button className="add-button" variant="ghost" size="small" icon={<Trash2 />} onClick={remove}>
              Remove this tool
            </Button>
          </>
        )}
      </div>
    </OwnerContext>
  );
}
