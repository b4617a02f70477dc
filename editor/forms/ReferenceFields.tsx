import { ArrowUpRight, Plus } from "lucide-react";
import { type ReactElement, useState } from "react";
import { findDestination, findLibraryItem } from "../../engine/document/lookup.ts";
import { DestinationFields } from "./DestinationFields.tsx";
import { LibraryItemFields } from "./LibraryItemFields.tsx";
import { newId, useProjectContext } from "../state/document.ts";
import { openSubject, reveal } from "../state/view.ts";
import { Collapsible } from "../ui/Collapsible.tsx";
import { IconButton, RemoveButton } from "../ui/IconButton.tsx";
import { Combobox } from "../fields/Combobox.tsx";
import type { ChangeOptions, ControlProps, FieldProps } from "../fields/control.ts";
import { Field, Limit } from "../fields/Field.tsx";
import { useExpanded } from "../fields/CollapsibleFields.tsx";
import { focusField } from "../fields/focus.ts";
import { useSubjectProblems } from "../fields/owner.ts";
import { OtherProblems } from "../fields/ProblemList.tsx";
import { choicesFor, makersFor, type Target } from "./reference-choices.ts";
import { matching, type Suggestion } from "../fields/suggestions.ts";

const MISSING = "No longer in the project";

interface PickerProps extends ControlProps {
  target: Target;
  text: string;
  placeholder?: string;
  /** Ids that are picked already. */
  taken?: readonly string[];
  /** `options.also` creates the target if it is new. */
  onPick(id: string, options?: ChangeOptions): void;
}

function ReferencePicker({ target, taken = [], onPick, placeholder, ...input }: PickerProps): ReactElement {
  const ctx = useProjectContext();
  const makers = makersFor(ctx, target);

  function suggest(search: string): Suggestion[] {
    const name = search.trim();
    const choices = choicesFor(ctx, target);
    const free = choices.filter(({ id }) => !taken.includes(id));
    const found = matching(
      free.map(({ id, ...words }) => ({ key: id, ...words, pick: () => onPick(id) })),
      name,
    );
    if (choices.some(({ label }) => label.toLowerCase() === name.toLowerCase())) return found;
    const fresh = makers.map(({ noun, make }) => ({
      key: `new ${noun}`,
      label: name ? `New ${noun} “${name}”` : `New ${noun}`,
      icon: <Plus size={14} />,
      pick(): void {
        const id = newId();
        onPick(id, { also: (project) => make(project, id, name) });
        focusField({ id }, name ? [target.to === "library" ? "config" : "live"] : ["name"]);
      },
    }));
    return [...found, ...fresh];
  }

  function settle(search: string): void {
    const name = search.trim().toLowerCase();
    const found = suggest(search);
    if (name === "") onPick("");
    else if (found.length === 1 || found[0]?.label.toLowerCase() === name) found[0]?.pick();
  }

  const invitation =
    makers.length > 0
      ? "Pick one, or type a new name"
      : choicesFor(ctx, target).length > 0
        ? "Pick one"
        : "There are none yet";
  return <Combobox {...input} placeholder={placeholder ?? invitation} suggest={suggest} onLeave={settle} />;
}

interface InPlaceProps {
  target: Target;
  id: string;
  title: string;
  isNew: boolean;
}

/** The referenced item's own form, inline, so that it can be edited without leaving the step. */
function InPlace({ target, id, title, isNew }: InPlaceProps): ReactElement | null {
  const ctx = useProjectContext();
  const { project } = ctx;
  const problems = useSubjectProblems(target.to === "library" ? "library" : "destination", id);
  const [open, setOpen] = useExpanded([], isNew, problems);
  const destination = target.to === "destination" && findDestination(project, id);
  const item = target.to === "library" && findLibraryItem(project, id);
  if (!destination && !item) return null;
  const hint = choicesFor(ctx, target).find((choice) => choice.id === id)?.detail;
  return (
    <div className="in-place" role="group" aria-label={title}>
      <Collapsible
        title={<span className="truncate">{title}</span>}
        hint={open ? undefined : hint}
        open={open}
        onOpenChange={setOpen}
      >
        {destination && <DestinationFields destination={destination} />}
        {item && <LibraryItemFields item={item} />}
      </Collapsible>
      <OtherProblems problems={problems} />
    </div>
  );
}

export function ReferenceField({ field, value, path, onChange }: FieldProps<"reference">): ReactElement {
  const [made, setMade] = useState<string>();
  const chosen = choicesFor(useProjectContext(), field).find(({ id }) => id === value);
  const visit =
    field.to === "subflow"
      ? () => openSubject({ type: "flow", id: value })
      : field.to === "agent"
        ? () => reveal(value)
        : undefined;
  function pick(id: string, options?: ChangeOptions): void {
    if (options?.also) setMade(id);
    onChange(id, options);
  }
  return (
    <Field
      field={field}
      path={path}
      after={
        chosen && (
          <InPlace
            key={value}
            target={field}
            id={value}
            title={`${chosen.label} settings`}
            isNew={made === value}
          />
        )
      }
    >
      {(control) => (
        <div className="input-row">
          <ReferencePicker
            {...control}
            target={field}
            text={chosen?.label ?? ""}
            placeholder={value && !chosen ? MISSING : field.placeholder}
            onPick={pick}
          />
          {chosen && visit && (
            <IconButton label={`Open ${chosen.label}`} icon={<ArrowUpRight />} onClick={visit} />
          )}
        </div>
      )}
    </Field>
  );
}

export function ReferencesField({ field, value, path, onChange }: FieldProps<"references">): ReactElement {
  const [made, setMade] = useState<string>();
  const choices = choicesFor(useProjectContext(), field);
  const holdsFields = field.to === "destination" || field.to === "library";
  function add(id: string, options?: ChangeOptions): void {
    if (options?.also) setMade(id);
    if (id !== "") onChange([...value, id], options);
  }
  return (
    <Field field={field} path={path} aside={<Limit used={value.length} most={field.max} />}>
      {(control) => (
        <>
          {value.map((id, index) => {
            const label = choices.find((choice) => choice.id === id)?.label;
            return (
              <div className="picked" key={id}>
                {label && holdsFields ? (
                  <InPlace target={field} id={id} title={label} isNew={made === id} />
                ) : (
                  <span className="in-place">{label ?? MISSING}</span>
                )}
                <RemoveButton
                  name={label ?? "this entry"}
                  onClick={() => onChange(value.toSpliced(index, 1), { dropsExits: true })}
                />
              </div>
            );
          })}
          {value.length < (field.max ?? Infinity) && (
            <ReferencePicker
              {...control}
              target={field}
              text=""
              placeholder={field.placeholder}
              taken={value}
              onPick={add}
            />
          )}
        </>
      )}
    </Field>
  );
}
