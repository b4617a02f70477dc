import type { ReactElement } from "react";
import type { Path } from "../../utils/json.ts";
import type { Settings } from "../../engine/document/project.ts";
import { SETTING_LIMITS } from "../../engine/document/limits.ts";
import { unitAfter } from "../../utils/text.ts";
import { Field, Range } from "../fields/Field.tsx";
import { NumberInput } from "../fields/NumberInput.tsx";
import { useOwner } from "../fields/owner.ts";

type Silence = Settings["silence"];

const FIELDS = [
  { key: "remindAfterSeconds", label: "Remind the caller after", limits: "silenceSeconds" },
  { key: "reminders", label: "Reminders", limits: "reminders" },
  { key: "giveUpAfterSeconds", label: "Then give up after", limits: "silenceSeconds" },
] as const;

interface Props {
  own: Silence;
  /** The effective rule, shown as the placeholder of each empty field. */
  rule: Required<Silence>;
  path: Path;
}

export function SilenceFields({ own, rule, path }: Props): ReactElement[] {
  const owner = useOwner();
  return FIELDS.map(({ key, label, limits }) => (
    <Field key={key} field={{ label }} path={[...path, key]} aside={<Range {...SETTING_LIMITS[limits]} />}>
      {(control) => (
        <NumberInput
          {...control}
          {...SETTING_LIMITS[limits]}
          unit={limits === "silenceSeconds" ? unitAfter(own[key] ?? rule[key], "seconds") : undefined}
          placeholder={String(rule[key])}
          value={own[key]}
          onChange={(value, options) =>
            owner.update("Change silence rule", [...path, key], () => value, options)
          }
        />
      )}
    </Field>
  ));
}
