import type { ReactElement } from "react";
import { tidyPhoneNumber } from "../../engine/checks/phone.ts";
import { withValueAt } from "../../utils/json.ts";
import { DESTINATION_LIMITS } from "../../engine/document/limits.ts";
import type { Destination } from "../../engine/document/project.ts";
import { field, type Field, type Option } from "../../engine/kinds/field.ts";
import { SelectField } from "../fields/ChoiceFields.tsx";
import { CollapsibleFields } from "../fields/CollapsibleFields.tsx";
import { FieldView } from "./FieldView.tsx";
import { useOwner } from "../fields/owner.ts";
import { PartOwner } from "./PartOwner.tsx";
import { currentContext } from "../state/document.ts";

type Type = Destination["type"];

const NAME = field.text("Name", {
  required: true,
  maxLength: DESTINATION_LIMITS.name,
  placeholder: "Billing",
});
const WHEN = field.template("When to use it", {
  multiline: true,
  maxLength: DESTINATION_LIMITS.whenToUse,
  placeholder: "Questions about invoices and payments",
  help: "An agent with several destinations reads this to pick one.",
});
const EXTENSION = field.text("Extension", { help: "Dialled once the number answers." });
const CARRY_OVER = field.select(
  "Carry over",
  [
    { value: "", label: "As the receiving agent asks" },
    { value: "nothing", label: "Nothing" },
    { value: "summary", label: "A summary" },
    { value: "everything", label: "The whole conversation" },
  ],
  { help: "What the next agent sees of the call so far. Variables always carry over." },
);

const TYPES: readonly [Option<Type>, ...Option<Type>[]] = [
  { value: "phone", label: "Phone" },
  { value: "sip", label: "SIP" },
  { value: "agent", label: "Agent" },
];
const IMPORTED_TYPES: readonly Option<Type>[] = [
  { value: "variable", label: "A number from a variable" },
  { value: "model", label: "A number from the model" },
];

const WHILE_TESTING = {
  help: "Used instead in every call that is not live. Leave it empty to use the same one.",
};
const ONLY_ALLOWED = {
  multiline: true,
  help: "Dialled only if it is one of the allowed numbers in the project's settings.",
};
const TEST_NUMBER = field.text("Test number", { format: "phone", ...WHILE_TESTING });
const TARGETS: Readonly<Record<Type, { live: Field; test: Field }>> = {
  phone: { live: field.text("Phone number", { format: "phone", required: true }), test: TEST_NUMBER },
  sip: {
    live: field.text("SIP address", { required: true, placeholder: "sip:billing@example.com" }),
    test: field.text("Test SIP address", WHILE_TESTING),
  },
  agent: {
    live: field.reference("Agent", "agent", { required: true }),
    test: field.reference("Test agent", "agent", WHILE_TESTING),
  },
  variable: { live: field.template("Number to dial", ONLY_ALLOWED), test: TEST_NUMBER },
  model: { live: field.template("How the model finds the number", ONLY_ALLOWED), test: TEST_NUMBER },
};

function withType(before: Destination, type: Type): Destination {
  // An agent id and an address are not interchangeable.
  const keeps = before.type !== "agent" && type !== "agent";
  return keeps
    ? { ...before, type }
    : withValueAt(
        { ...before, type, live: "", test: "" },
        [type === "agent" ? "extension" : "carryOver"],
        undefined,
      );
}

/** A number pasted with its extension fills both fields. */
function withExtensionApart(destination: Destination): Destination {
  const phone =
    destination.type === "phone" &&
    tidyPhoneNumber(destination.live, currentContext().project.settings.country);
  return phone && phone.extension
    ? { ...destination, live: phone.number, extension: phone.extension }
    : destination;
}

function Fields({ destination }: { destination: Destination }): ReactElement {
  const owner = useOwner();
  const { type, name, live, test, whenToUse, extension, carryOver } = destination;
  const types = field.select("Reached by", [
    ...TYPES,
    ...IMPORTED_TYPES.filter(({ value }) => value === type),
  ]);
  const change = (label: string, update: (before: Destination) => Destination, typing = false): void =>
    owner.update(label, [], (before) => update(before as Destination), { typing, field: ["live"] });
  const dialled = type !== "agent";
  return (
    <div className="form-fields">
      <FieldView field={NAME} value={name} path={["name"]} />
      <SelectField
        field={types}
        value={type}
        path={["type"]}
        onChange={(chosen) =>
          change("Change how it is reached", (before) => withType(before, chosen as Type))
        }
      />
      <div onBlur={() => change("Change phone number", withExtensionApart, true)}>
        <FieldView key={type} field={TARGETS[type].live} value={live} path={["live"]} />
      </div>
      {!dialled && (
        <SelectField
          field={CARRY_OVER}
          value={carryOver ?? ""}
          path={["carryOver"]}
          onChange={(chosen) => owner.update("Change carry over", ["carryOver"], () => chosen || undefined)}
        />
      )}
      <FieldView field={WHEN} value={whenToUse} path={["whenToUse"]} />
      <CollapsibleFields
        title={dialled ? "Testing and extension" : "Testing"}
        hint={dialled && [test, extension && `ext. ${extension}`].filter(Boolean).join(", ")}
        paths={[["test"], ["extension"]]}
      >
        <FieldView key={type} field={TARGETS[type].test} value={test} path={["test"]} />
        {dialled && <FieldView field={EXTENSION} value={extension} path={["extension"]} />}
      </CollapsibleFields>
    </div>
  );
}

/** Shown in the destination's own panel, and in place under any field that picks it. */
export function DestinationFields({ destination }: { destination: Destination }): ReactElement {
  return (
    <PartOwner type="destination" id={destination.id} named={`Destination ${destination.name}`.trim()}>
      <Fields destination={destination} />
    </PartOwner>
  );
}
