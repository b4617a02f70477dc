import type { ComponentProps, ReactElement } from "react";

interface Props extends Pick<ComponentProps<"input">, "ref" | "multiple" | "accept"> {
  label: string;
  onPick: (files: [File, ...File[]]) => unknown;
}

/** A hidden file input, for a button to click. The same file can be picked twice running. */
export function FileInput({ label, onPick, ...input }: Props): ReactElement {
  return (
    <input
      {...input}
      type="file"
      hidden
      aria-label={label}
      onChange={({ target }) => {
        const [first, ...others] = target.files ?? [];
        target.value = "";
        if (first) onPick([first, ...others]);
      }}
    />
  );
}
