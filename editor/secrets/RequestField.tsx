import { KeyRound } from "lucide-react";
import { useState, type ReactElement } from "react";
import { parseTemplate, withoutHalfTyped } from "../../expression-lang/index.ts";
import { valueAt, type JsonObject } from "../../utils/json.ts";
import { hasKnownApiKey } from "../../engine/document/known-api-keys.ts";
import { findLibraryItem } from "../../engine/document/lookup.ts";
import { hostOf } from "../../nodes/api-tool/address.ts";
import { hostsOf } from "../../runtime/secrets/needed.ts";
import type { ChangeOptions, FieldProps } from "../fields/control.ts";
import { useDraft } from "../fields/draft.ts";
import { Field } from "../fields/Field.tsx";
import { useOwner } from "../fields/owner.ts";
import { TemplateInput } from "../fields/TemplateInput.tsx";
import { useProjectContext } from "../state/document.ts";
import { localServer } from "../browser/local-server.ts";
import { Button } from "../ui/Button.tsx";
import { toast } from "../ui/toast.ts";
import { holdsApiKey, moveApiKeys } from "./api-keys.ts";
import "./secrets.css";

/** Whether the text has anything besides placeholders, complete or half-typed. */
function hasLiteral(text: string): boolean {
  return parseTemplate(withoutHalfTyped(text)).some(
    (part) => part.type === "text" && /[^\s{}]/.test(part.text),
  );
}

/**
 * A field of an HTTP request. Text with an API key stays in local state, so it reaches no project, version or export.
 */
export function RequestField({
  field,
  value,
  path,
  onChange,
  beside,
}: FieldProps<"template"> & { beside: JsonObject }): ReactElement {
  const [typed, keep, drop] = useDraft(value);
  const [harmless, setHarmless] = useState(false);
  const ctx = useProjectContext();
  const item = findLibraryItem(ctx.project, useOwner().id);
  const shown = typed ?? value;
  // An API key is detected by its shape and by the name of its header or parameter.
  const name = field.credential ? "token" : path.at(-1) === "value" ? (beside.name ?? "") : "";
  const placed = (text: string): JsonObject =>
    path.at(-1) === "value" || field.credential
      ? { headers: { name, value: text } }
      : { text: { value: text } };
  const isApiKey = (text: string): boolean =>
    (!harmless || hasKnownApiKey(text)) && hasLiteral(text) && holdsApiKey(placed(withoutHalfTyped(text)));
  const hosts = path.at(-1) === "url" ? hostOf(shown.replace(/\/\/[^/]*@/, "//")) : hostsOf(ctx, item);

  function type(text: string, options?: ChangeOptions): void {
    if (isApiKey(text)) return keep(text, value);
    if (text === "") setHarmless(false);
    drop();
    onChange(text, options);
  }

  async function move(): Promise<void> {
    const moved = await moveApiKeys(placed(shown), item?.name ?? "", hosts);
    if (!moved.ok) return toast(moved.message, { tone: "danger" });
    drop();
    onChange(valueAt(Object.values(moved.value.settings), [0, "value"]) as string, {
      also: moved.value.declare,
    });
  }

  function keepAsItIs(): void {
    setHarmless(true);
    drop();
    onChange(shown);
  }

  const offer = isApiKey(shown) && (
    <div className="api-key-offer" role="alert">
      <p>
        {typed === undefined
          ? "This looks like a key, and it is in the project file."
          : "This looks like a key, so it has not been saved."}{" "}
        {localServer
          ? `A secret stays on this machine${hosts.length > 0 ? `, and goes only to ${hosts.join(" and ")}` : ""}.`
          : "The project can name a secret instead. You enter its value under callboard open."}
      </p>
      <div className="action-row">
        <Button size="small" variant="primary" icon={<KeyRound />} onClick={() => void move()}>
          {localServer ? "Move it into a secret" : "Name a secret instead"}
        </Button>
        {!field.credential && !hasKnownApiKey(shown) && (
          <Button size="small" variant="ghost" onClick={keepAsItIs}>
            It is not a key
          </Button>
        )}
      </div>
    </div>
  );
  return (
    <Field field={field} path={path} after={offer}>
      {(control) => (
        <TemplateInput
          {...control}
          secrets
          multiline={field.multiline}
          placeholder={field.placeholder}
          value={shown}
          onChange={type}
        />
      )}
    </Field>
  );
}
