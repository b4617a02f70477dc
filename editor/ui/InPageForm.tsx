import type { ComponentProps, ReactElement } from "react";

interface Props extends ComponentProps<"form"> {
  onSubmit: () => unknown;
}

/** A form whose submission neither navigates nor, through a portal, submits a form around it. */
export function InPageForm({ onSubmit, ...form }: Props): ReactElement {
  return (
    <form
      {...form}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        onSubmit();
      }}
    />
  );
}
