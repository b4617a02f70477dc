import { Check, Plus } from "lucide-react";
import type { ReactElement } from "react";
import { freeName } from "../../utils/unique-names.ts";
import { toVariableName, typeOfValue, type Value } from "../../expression-lang/index.ts";
import { projectVariables } from "../../engine/kinds/variable-scope.ts";
import { isJsonObject, type Json } from "../../utils/json.ts";
import type { Usable } from "../../engine/kinds/operation.ts";
import { currentContext } from "../state/document.ts";
import { Button } from "../ui/Button.tsx";
import { changeItem } from "./change-item.ts";

const MOST_OFFERED = 24;

/** The leaf values of a response, with their paths. Only a list's first item is included. */
function leaves(value: Json | undefined, path: string): [string, Value][] {
  if (Array.isArray(value)) return leaves(value[0] as Json, `${path}[0]`);
  if (!isJsonObject(value)) return value === undefined || path === "" ? [] : [[path, value as Value]];
  return Object.entries(value).flatMap(([key, inner]) =>
    leaves(inner, /^[^.[\]]+$/.test(key) ? `${path}${path && "."}${key}` : `${path}["${key}"]`),
  );
}

/** One click puts a field of the response into a variable. */
export function ResponseFields({ used, response }: { used: Usable; response: Json }): ReactElement | null {
  const fields = used.operation.responseFields?.(used.config);
  const offered = leaves(response, "").slice(0, MOST_OFFERED);
  if (!fields || offered.length === 0) return null;

  function add(path: string, value: Value): void {
    const stem = toVariableName(path.replaceAll("[0]", "").split(".").slice(-2).join("_"));
    const known = projectVariables(currentContext());
    const isTaken = (name: string): boolean =>
      known.has(name) || (fields ?? []).some((field) => field.variable === name);
    const variable = freeName(stem, isTaken, "_");
    const row = { path, variable, type: typeOfValue(value) ?? "text" };
    changeItem(`Fill ${variable} from the response`, used.item.id, ({ responseFields }) => ({
      responseFields: [...(Array.isArray(responseFields) ? (responseFields as Json[]) : []), row],
    }));
  }

  return (
    <div className="field" role="group" aria-label="Put a field in a variable">
      <span className="field-label">Put a field in a variable</span>
      <div className="action-row">
        {offered.map(([path, value]) => {
          const taken = fields.find((field) => field.path === path);
          return (
            <Button
              key={path}
              size="small"
              icon={taken ? <Check /> : <Plus />}
              aria-disabled={taken && true}
              onClick={() => !taken && add(path, value)}
            >
              {taken ? `${path} → ${taken.variable}` : path}
            </Button>
          );
        })}
      </div>
    </div>
  );
}
