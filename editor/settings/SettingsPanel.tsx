import { Settings2 } from "lucide";
import type { ReactElement } from "react";
import { valueAt, updateValueAt } from "../../utils/json.ts";
import { SETTING_LIMITS } from "../../engine/document/limits.ts";
import { createProject, MAIN_FLOW, type Settings } from "../../engine/document/project.ts";
import { counted } from "../../utils/text.ts";
import { field } from "../../engine/kinds/field.ts";
import { silenceRule } from "../../engine/document/silence-rule.ts";
import { SelectField } from "../fields/ChoiceFields.tsx";
import { Field } from "../fields/Field.tsx";
import { FieldView } from "../forms/FieldView.tsx";
import { OwnerContext, projectOwner, useChange, useSubjectProblems } from "../fields/owner.ts";
import { countryOptions } from "../fields/standard-names.ts";
import { OptionPicker } from "../fields/TextInput.tsx";
import { useRevealed } from "../fields/use-revealed.ts";
import { Panel, Section } from "../panel/Panel.tsx";
import { useProjectContext } from "../state/document.ts";
import { RemoveButton } from "../ui/IconButton.tsx";
import { SilenceFields } from "./SilenceFields.tsx";

const DEFAULTS = createProject({ flows: [{ id: MAIN_FLOW }] }).settings;
const NAME = field.text("Name");
const DESCRIPTION = field.text("Description", { multiline: true, placeholder: "What this line is for" });
const ZONE = field.text("Time zone", {
  format: "timezone",
  required: true,
  help: "Agents are told the time in this zone, unless they have their own.",
});
const TOOL_TIMEOUT = field.number("Tool timeout", {
  initial: DEFAULTS.toolTimeoutSeconds,
  ...SETTING_LIMITS.toolTimeoutSeconds,
  help: "How long an agent waits for any tool.",
});
const LONGEST_CALL = field.number("Longest call", {
  initial: DEFAULTS.longestCallSeconds,
  ...SETTING_LIMITS.longestCallSeconds,
});
const ALLOWED_NUMBERS = field.texts("Allowed numbers", {
  format: "phone",
  help: "An imported transfer that takes its number from a variable or the model can dial only these.",
});
const TARGET = field.select(
  "Where it will run",
  [
    { value: "", label: "Not decided" },
    { value: "retell", label: "Retell" },
    { value: "elevenlabs", label: "ElevenLabs" },
    { value: "vapi", label: "Vapi" },
    { value: "pipecat", label: "Pipecat" },
    { value: "livekit", label: "LiveKit" },
  ],
  { help: "Its limits show as problems while you draw." },
);

function AllowedCountries({ chosen }: { chosen: readonly string[] }): ReactElement {
  const change = useChange(["allowedCountries"], "Allowed countries");
  const countries = countryOptions();
  return (
    <Field
      field={{
        label: "Allowed countries",
        help: "Where a chat may continue by phone, and where a text may go. With none, only the project's own country.",
      }}
      path={["allowedCountries"]}
    >
      {(control) => (
        <>
          {chosen.map((code) => {
            const label = countries.find(({ value }) => value === code)?.label ?? code;
            return (
              <div className="picked" key={code}>
                <span className="in-place">{label}</span>
                <RemoveButton name={label} onClick={() => change(chosen.filter((each) => each !== code))} />
              </div>
            );
          })}
          <OptionPicker
            {...control}
            placeholder="Add a country"
            value=""
            options={() => countries.filter(({ value }) => !chosen.includes(value))}
            onChange={(code) => change([...chosen, code])}
          />
        </>
      )}
    </Field>
  );
}

function SettingsFields({ settings }: { settings: Settings }): ReactElement {
  const changeCountry = useChange(["country"], "Country");
  const changeTarget = useChange(["target"], TARGET.label);
  const minutes = Math.round(settings.longestCallSeconds / 6) / 10;
  return (
    <>
      <Section title="Place and platform">
        <FieldView field={ZONE} value={settings.timezone} path={["timezone"]} />
        <Field
          field={{ label: "Country", help: "Phone numbers typed without a country code belong to it." }}
          path={["country"]}
        >
          {(control) => (
            <OptionPicker
              {...control}
              value={settings.country}
              options={countryOptions}
              onChange={changeCountry}
            />
          )}
        </Field>
        <SelectField
          field={TARGET}
          value={settings.target ?? ""}
          path={["target"]}
          onChange={(target) => changeTarget(target || undefined)}
        />
      </Section>
      <Section title="Time limits">
        <FieldView field={TOOL_TIMEOUT} value={settings.toolTimeoutSeconds} path={["toolTimeoutSeconds"]} />
        <FieldView
          field={{
            ...LONGEST_CALL,
            help: `A call is ended after ${counted(minutes, "minute")}.`,
          }}
          value={settings.longestCallSeconds}
          path={["longestCallSeconds"]}
        />
      </Section>
      <Section title="When the caller is silent">
        <SilenceFields own={settings.silence} rule={silenceRule(settings)} path={["silence"]} />
      </Section>
      <Section title="What may be dialled">
        <FieldView field={ALLOWED_NUMBERS} value={settings.allowedNumbers} path={["allowedNumbers"]} />
        <AllowedCountries chosen={settings.allowedCountries} />
      </Section>
    </>
  );
}

export function SettingsPanel(): ReactElement {
  const { project } = useProjectContext();
  const problems = useSubjectProblems("settings");
  const revealed = useRevealed("settings", "settings");
  const about = projectOwner("project", [], updateValueAt);
  // An emptied field goes back to its default, since a project always has every setting.
  const settings = projectOwner("settings", problems, (before, path, update) =>
    updateValueAt(before, ["settings", ...path], (value) => update(value) ?? valueAt(DEFAULTS, path)),
  );
  return (
    <Panel look={{ icon: Settings2, colour: "slate" }} title="Project settings" problems={problems}>
      <OwnerContext value={about}>
        <Section>
          <FieldView field={NAME} value={project.name} path={["name"]} />
          <FieldView field={DESCRIPTION} value={project.description} path={["description"]} />
        </Section>
      </OwnerContext>
      <OwnerContext value={{ ...settings, revealed, named: "Settings" }}>
        <SettingsFields settings={project.settings} />
      </OwnerContext>
    </Panel>
  );
}
