import { placeholdersIn } from "../../expression-lang/index.ts";
import { error, warning, type Finding } from "../../engine/document/problem.ts";
import { field } from "../../engine/kinds/field.ts";

export const urlField = field.template("URL", { required: true, secrets: true });

const pairForm = {
  name: field.text("Name", { required: true }),
  value: field.template("Value", { secrets: true }),
};

export const headersField = field.list("Headers", "header", pairForm);
export const queryField = field.list("Query parameters", "parameter", pairForm, { advanced: true });

/** The origin that a URL template always goes to. Undefined if a placeholder could change it. */
export function originOf(template: string): string | undefined {
  const [written] = /^https?:\/\/[^/?#\\]+/i.exec(template.trim()) ?? [];
  if (!written || /[{}@]/.test(written) || !URL.canParse(written)) return undefined;
  return new URL(written).origin;
}

/**
 * The origin as a secret's approval names it. `http://` stays, so approving a host never allows plain HTTP by
 * accident.
 */
export function hostOf(template: string): string[] {
  const origin = originOf(template);
  return origin ? [origin.replace(/^https:\/\//, "")] : [];
}

export function checkAddress(label: string, template: string, key: string): Finding[] {
  if (template.trim() === "" || originOf(template)) return [];
  const [first] = placeholdersIn(template);
  const message =
    first && /^\s*(https?:\/\/)?[^/?#]*$/i.test(template.slice(0, first.from))
      ? `${label} takes its host from a placeholder, which a live call never allows. Write the host out.`
      : `${label} is not a web address. Write it like https://api.example.com/orders.`;
  return [warning("bad-address", message, [key])];
}

export function isHeaderName(name: string): boolean {
  return /^[\w!#$%&'*+.^`|~-]+$/.test(name.trim());
}

export function checkHeaders(headers: readonly { name: string }[]): Finding[] {
  return headers.flatMap(({ name }, index) =>
    name.trim() === "" || isHeaderName(name)
      ? []
      : [
          error("bad-format", `"${name}" cannot be a header's name. Use letters, digits and dashes.`, [
            "headers",
            index,
            "name",
          ]),
        ],
  );
}
