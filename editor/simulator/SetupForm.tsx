import { MessageCircle, Phone } from "lucide-react";
import { DateTime } from "luxon";
import { useMemo, useState, type ReactElement } from "react";
import { toText } from "../../expression-lang/index.ts";
import { isE164 } from "../../engine/checks/address.ts";
import { tidyPhoneNumber } from "../../engine/checks/phone.ts";
import { stepName } from "../../engine/kinds/catalog.ts";
import { timeIn } from "../../engine/kinds/behaviour/facts.ts";
import type { Program } from "../../engine/machine/program.ts";
import type { ExtractionField } from "../../engine/call/request.ts";
import type { CallSetup } from "../../engine/call/state.ts";
import { playCall, useRun } from "../run/store.ts";
import { Button } from "../ui/Button.tsx";
import { Collapsible } from "../ui/Collapsible.tsx";
import { InPageForm } from "../ui/InPageForm.tsx";
import { Segmented } from "../ui/Segmented.tsx";
import { Switch } from "../ui/Switch.tsx";
import { ExtractionFields } from "./asking/AnswerField.tsx";
import { valuesFrom, type Typed } from "./asking/typed-values.ts";
import { answeringAgents, completeSetup } from "../run/setup.ts";

const CHANNELS = [
  { value: "phone", label: "Phone", icon: <Phone size={14} /> },
  { value: "chat", label: "Chat", icon: <MessageCircle size={14} /> },
] as const;
const DIRECTIONS = [
  { value: "inbound", label: "Inbound" },
  { value: "outbound", label: "Outbound" },
] as const;
const LOCAL_TIME = "yyyy-MM-dd'T'HH:mm";

interface StartingPlaceProps {
  program: Program;
  setup: CallSetup;
  onChange: (changes: Partial<CallSetup>) => void;
}

function StartingPlace({ program: { ctx }, setup, onChange }: StartingPlaceProps): ReactElement {
  const options = useMemo(
    () => (
      <>
        <option value="">The beginning</option>
        <optgroup label="Pointed straight at an agent">
          {answeringAgents(ctx).map(({ id, name }) => (
            <option key={id} value={`agent:${id}`}>
              Straight to {name}
            </option>
          ))}
        </optgroup>
        {ctx.project.flows.map((flow) => (
          <optgroup key={flow.id} label={`Steps of ${flow.name || "the main flow"}`}>
            {flow.steps.map((step) => (
              <option key={step.id} value={`step:${step.id}`}>
                {stepName(ctx.catalog, step)}
              </option>
            ))}
          </optgroup>
        ))}
      </>
    ),
    [ctx],
  );
  const value = setup.pointedAt ? `agent:${setup.pointedAt}` : setup.startAt ? `step:${setup.startAt}` : "";
  const pick = (picked: string): void =>
    onChange({ pointedAt: /^agent:(.*)/s.exec(picked)?.[1], startAt: /^step:(.*)/s.exec(picked)?.[1] });
  return (
    <label>
      <span>Start at</span>
      <select value={value} onChange={({ target }) => pick(target.value)}>
        {options}
      </select>
    </label>
  );
}

/** Phone numbers in the project's sample data, such as its contacts'. */
function numbersIn(value: unknown): string[] {
  if (typeof value === "string") return isE164(value) ? [value] : [];
  return typeof value === "object" && value ? Object.values(value).flatMap(numbersIn) : [];
}

export function SetupForm({ program, onDone }: { program: Program; onDone: () => void }): ReactElement {
  const { ctx, plan } = program;
  const { timezone, country } = ctx.project.settings;
  const [chosen, setChosen] = useState(() => useRun.getState().chosen);
  const [typed, setTyped] = useState<Typed>(
    () => new Map(Object.entries(chosen.variables ?? {}).map(([name, value]) => [name, toText(value)])),
  );
  const [opened] = useState(() => new Date());
  const setup = completeSetup(ctx, chosen, opened);
  const change = (changes: Partial<CallSetup>): void => setChosen({ ...chosen, ...changes });
  const began = timeIn(Date.parse(setup.startedAt), timezone);
  const [time, setTime] = useState(began.toFormat(LOCAL_TIME));
  const phone = setup.channel === "phone";
  const number = setup.callerNumber?.trim() ?? "";
  const tidied = number === "" || isE164(number) ? number : tidyPhoneNumber(number, country)?.number;

  const known = [...plan.variables].filter(([, { declared }]) => !declared?.fact);
  const wanted = (input: boolean): ExtractionField[] =>
    known
      .filter(([, { declared }]) => Boolean(declared?.input) === input)
      .map(([name, { type, declared }]) => ({
        name,
        type: type === "any" ? "text" : type,
        description: declared?.description ?? "",
      }));
  const [inputs, others] = [wanted(true), wanted(false)];
  const fields = {
    typed,
    onChange: setTyped,
    placeholder: (name: string) => toText(plan.variables.get(name)?.declared?.initial ?? null) || "Not set",
  };

  function start(): void {
    if (tidied === undefined) return;
    const callerNumber = phone && chosen.callerNumber !== undefined ? tidied : chosen.callerNumber;
    const startedAt = (time && DateTime.fromISO(time, { zone: began.zone }).toISO()) || undefined;
    playCall({
      ...chosen,
      startedAt,
      callerNumber,
      variables: valuesFrom([...inputs, ...others], typed),
    });
    onDone();
  }

  return (
    <InPageForm className="call-setup" onSubmit={start}>
      <div className="call-setup-pair">
        <Segmented
          label="Channel"
          value={setup.channel}
          options={CHANNELS}
          onChange={(channel) => change({ channel })}
        />
        <Segmented
          label="Direction"
          value={setup.direction}
          options={DIRECTIONS}
          disabled={!phone}
          onChange={(direction) => change({ direction })}
        />
      </div>
      <div className="call-setup-time">
        <label>
          <span>
            Date and time <small>in {began.zoneName?.replaceAll("_", " ")}</small>
          </span>
          <input type="datetime-local" value={time} onChange={({ target }) => setTime(target.value)} />
        </label>
        <Button onClick={() => setTime(timeIn(Date.now(), timezone).toFormat(LOCAL_TIME))}>Now</Button>
      </div>
      {phone && (
        <label>
          <span>Caller's number</span>
          <input
            type="tel"
            list="sample-callers"
            placeholder="Withheld"
            aria-invalid={tidied === undefined}
            value={setup.callerNumber ?? ""}
            onChange={({ target }) => change({ callerNumber: target.value })}
          />
          <datalist id="sample-callers">
            {[...new Set(numbersIn(ctx.project.library))].map((sample) => (
              <option key={sample}>{sample}</option>
            ))}
          </datalist>
        </label>
      )}
      {tidied === undefined && (
        <p className="ask-fault">That is not a full phone number. Add its area code, or leave it empty.</p>
      )}
      <StartingPlace program={program} setup={setup} onChange={change} />
      {inputs.length > 0 && <h3 className="section-title">Call inputs</h3>}
      <ExtractionFields wanted={inputs} {...fields} />
      {others.length > 0 && (
        <Collapsible title="Starting values of variables" hint={others.length}>
          <ExtractionFields wanted={others} {...fields} />
        </Collapsible>
      )}
      <div>
        <Switch
          label="Quick preview"
          checked={setup.mode === "preview"}
          onChange={(on) => change({ mode: on ? "preview" : "simulation" })}
        />
        <small>
          Transfers connect, and tools and the keypad answer by themselves. You can change any answer.
        </small>
      </div>
      <Button type="submit" variant="primary" disabled={tidied === undefined}>
        Start {phone ? "the call" : "the chat"}
      </Button>
    </InPageForm>
  );
}
