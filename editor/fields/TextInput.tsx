import type { ReactElement } from "react";
import { tidyPhoneNumber } from "../../engine/checks/phone.ts";
import type { Option, TextFormat } from "../../engine/kinds/field.ts";
import { currentContext } from "../state/document.ts";
import { Combobox } from "./Combobox.tsx";
import type { Change, ControlProps } from "./control.ts";
import { useDraft } from "./draft.ts";
import { languageName, languageOptions, timezoneOptions } from "./standard-names.ts";
import { matching, type Suggestion } from "./suggestions.ts";
import { plainText, readTime } from "./typed-text.ts";

export type Format = TextFormat | "address";

interface Props extends ControlProps {
  value: string;
  onChange: Change<string>;
  placeholder?: string;
}

const EXAMPLES: Partial<Record<Format, string>> = {
  time: "09:00",
  email: "name@example.com",
  timezone: "Search by city",
  language: "Search languages",
};

function tidy(typed: string, format: Format | undefined): string {
  if (!format) return typed.trim();
  const plain = plainText(typed);
  if (format === "phone") {
    const phone = tidyPhoneNumber(plain, currentContext().project.settings.country);
    // E.164 cannot hold an extension, so keep the text instead of dropping it silently.
    return phone && !phone.extension ? phone.number : plain;
  }
  if (format === "email") return plain.replace(/^mailto:/i, "");
  return format === "time" ? (readTime(plain) ?? plain) : plain;
}

/** Stores the normalised text on each keystroke, but shows the raw text until blur. */
function TidyingInput({ value, onChange, format, ...input }: Props & { format?: Format }): ReactElement {
  const [typed, keep, drop] = useDraft(value);
  // A date input would show an invalid date as empty.
  const picksDate = format === "date" && typed === undefined && /^(\d{4}-\d\d-\d\d)?$/.test(value);
  return (
    <input
      {...input}
      type={picksDate ? "date" : format === "phone" ? "tel" : "text"}
      dir={format ? "ltr" : "auto"}
      autoComplete="off"
      spellCheck={format ? false : undefined}
      value={typed ?? value}
      onBlur={drop}
      onChange={({ target }) => {
        const tidied = tidy(target.value, format);
        if (!picksDate) keep(target.value, tidied);
        onChange(tidied, { typing: true });
      }}
    />
  );
}

interface OptionPickerProps extends Props {
  options(): Option[];
  /** Labels a value that is not listed. Providing it allows free text. */
  nameOf?(value: string): string;
  /** The label of the empty option, if empty is allowed. */
  none?: string;
}

/** A searchable select for a long list. */
export function OptionPicker({
  value,
  onChange,
  options,
  nameOf,
  none,
  ...input
}: OptionPickerProps): ReactElement {
  function suggest(search: string): Suggestion[] {
    const all = [...(none && value ? [{ value: "", label: none }] : []), ...options()].map(
      ({ value: key, label, help }: Option): Suggestion => ({
        key,
        label,
        detail: help,
        keywords: key,
        pick: () => onChange(key),
      }),
    );
    return matching(all, plainText(search));
  }
  function settle(search: string): void {
    const typed = plainText(search);
    const [best] = typed === "" ? [] : suggest(typed);
    if (best) best.pick();
    else if (typed === "" ? none : nameOf) onChange(typed);
  }
  const text = nameOf?.(value) ?? options().find((option) => option.value === value)?.label ?? value;
  return <Combobox {...input} text={value && text} suggest={suggest} onLeave={settle} />;
}

export function TextInput({
  format,
  multiline,
  ...props
}: Props & { format?: Format; multiline?: boolean }): ReactElement {
  const input = { ...props, placeholder: props.placeholder ?? (format && EXAMPLES[format]) };
  const none = props["aria-required"] ? undefined : "Not set";
  if (format === "timezone")
    return (
      <OptionPicker
        {...input}
        none={none}
        options={timezoneOptions}
        nameOf={(zone) => zone.replaceAll("_", " ")}
      />
    );
  if (format === "language")
    return <OptionPicker {...input} none={none} options={languageOptions} nameOf={languageName} />;
  if (!multiline) return <TidyingInput {...input} format={format} />;
  return (
    <textarea
      {...input}
      dir="auto"
      rows={3}
      onChange={({ target }) => props.onChange(target.value, { typing: true })}
    />
  );
}
