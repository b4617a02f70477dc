import { Braces, KeyRound, Plus } from "lucide-react";
import { type ChangeEvent, type KeyboardEvent, type ReactElement, useState } from "react";
import { flushSync } from "react-dom";
import {
  isSecretName,
  nameProblem,
  openPlaceholder,
  SECRET_PREFIX,
  type Span,
} from "../../expression-lang/index.ts";
import type { Project } from "../../engine/document/project.ts";
import { declareSecret, declareVariable } from "../../engine/edits/variables.ts";
import { currentContext } from "../state/document.ts";
import { IconButton } from "../ui/IconButton.tsx";
import type { Change, ChangeOptions, ControlProps } from "./control.ts";
import { knownVariables } from "./known-variables.ts";
import { useOwner } from "./owner.ts";
import { SuggestionList } from "./SuggestionList.tsx";
import { matching, type Suggestion, useSuggestions } from "./suggestions.ts";

interface Props extends ControlProps {
  value: string;
  onChange: Change<string>;
  multiline?: boolean;
  secrets?: boolean;
  placeholder?: string;
}

type Box = HTMLInputElement | HTMLTextAreaElement;
type Insert = (name: string, also?: ChangeOptions["also"]) => void;

function namesFor(search: string, locals: readonly string[], secrets: boolean, insert: Insert): Suggestion[] {
  const ctx = currentContext();
  const entry = (name: string, detail?: string, icon?: ReactElement): Suggestion => ({
    key: name,
    label: name,
    detail,
    icon,
    pick: () => insert(name),
  });
  const all = [
    ...locals.map((name) => entry(name, "Filled in when it runs")),
    ...knownVariables(ctx)
      .filter(({ name }) => !locals.includes(name))
      .map(({ name, holds, description }) => entry(name, [holds, description].filter(Boolean).join(" · "))),
    ...(secrets ? ctx.project.secrets : []).map(({ name }) =>
      entry(SECRET_PREFIX + name, "Secret", <KeyRound size={14} />),
    ),
  ];
  const found = matching(all, search);
  const name = secrets && search.startsWith(SECRET_PREFIX) ? search.slice(SECRET_PREFIX.length) : search;
  if (all.some(({ key }) => key === search)) return found;
  const fresh = (label: string, inserted: string, also: (project: Project) => Project): Suggestion => ({
    key: label,
    label,
    icon: <Plus size={14} />,
    pick: () => insert(inserted, also),
  });
  if (!nameProblem(search))
    found.push(
      fresh(`New variable “${name}”`, name, (project) => declareVariable(project, { name, type: "text" })),
    );
  if (secrets && isSecretName(name))
    found.push(
      fresh(`New secret “${name}”`, SECRET_PREFIX + name, (project) => declareSecret(project, name)),
    );
  return found;
}

/** A text input that suggests variables after `{{`. */
export function TemplateInput({ value, onChange, multiline, secrets = false, ...rest }: Props): ReactElement {
  const [box, setBox] = useState<Box | null>(null);
  const { locals = [] } = useOwner();
  const [open, setOpen] = useState<Span & { search: string }>();
  const close = (): void => setOpen(undefined);

  function replace({ from, to }: Span, text: string, also?: ChangeOptions["also"]): void {
    flushSync(() => onChange(value.slice(0, from) + text + value.slice(to), { typing: true, also }));
    box?.focus();
    box?.setSelectionRange(from + text.length, from + text.length);
  }

  const shown = open
    ? namesFor(open.search, locals, secrets, (name, also) => {
        close();
        replace(open, `{{${name}}}`, also);
      })
    : [];
  const list = useSuggestions(shown, close);

  function begin(): void {
    const from = document.activeElement === box ? (box?.selectionStart ?? 0) : value.length;
    replace({ from, to: from }, "{{");
    setOpen({ search: "", from, to: from + 2 });
  }

  const input = {
    ...rest,
    ...list.aria,
    ref: setBox,
    value,
    dir: "auto",
    autoComplete: "off",
    onBlur: close,
    onClick: close,
    onKeyDown(event: KeyboardEvent): void {
      if (!list.handleKeyDown(event) && /^(Arrow|Home|End|Page)/.test(event.key)) close();
    },
    onChange({ target }: ChangeEvent<Box>): void {
      onChange(target.value, { typing: true });
      setOpen(openPlaceholder(target.value, target.selectionStart ?? 0));
      list.setActive(0);
    },
  };
  return (
    <SuggestionList state={list} label="Variables">
      <div className="template-input">
        {multiline ? <textarea rows={3} {...input} /> : <input type="text" {...input} />}
        <IconButton
          label="Insert a variable"
          size="small"
          icon={<Braces />}
          // Keyboard users type the braces instead.
          tabIndex={-1}
          onMouseDown={(event) => event.preventDefault()}
          onClick={begin}
        />
      </div>
    </SuggestionList>
  );
}
