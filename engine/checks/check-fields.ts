import { IANAZone } from "luxon";
import { withValueAt, type JsonObject, type Path } from "../../utils/json.ts";
import { clamp } from "../../utils/loose-json.ts";
import type { Project } from "../document/project.ts";
import type { FieldValue } from "../kinds/config.ts";
import { unitAfter } from "../../utils/text.ts";
import type { FieldOf, Line, TextFormat } from "../kinds/field.ts";
import { isE164 } from "./address.ts";
import { error, type Finding, type Fix } from "../document/problem.ts";

/** Makes a fix that puts a new value at a path of whatever is being checked. */
export type Fixer = (label: string, path: Path, value: unknown) => Fix;

/** A fixer for the item that `locate` finds. It looks again when applied, as the project may have changed since. */
export function fixerAt(locate: (project: Project) => Path | undefined): Fixer {
  return (label, path, value) => ({
    label,
    apply(project) {
      const base = locate(project);
      return base ? withValueAt(project, [...base, ...path], value) : project;
    },
  });
}

export function stepFixer(id: string): Fixer {
  return fixerAt((project) => {
    const flow = project.flows.findIndex(({ steps }) => steps.some((step) => step.id === id));
    const index = project.flows[flow]?.steps.findIndex((step) => step.id === id);
    return index === undefined ? undefined : ["flows", flow, "steps", index];
  });
}

const FORMATS: Partial<Record<TextFormat, { fits(text: string): boolean; words: string }>> = {
  timezone: { fits: (text) => IANAZone.create(text).isValid, words: "a time zone such as America/New_York" },
  phone: { fits: isE164, words: "a full phone number such as +14155550132" },
  time: {
    fits: (text) => /^(([01]?\d|2[0-3]):[0-5]\d|24:00)$/.test(text),
    words: "a time such as 09:00 or 17:30",
  },
  date: { fits: isCalendarDate, words: "a date such as 2026-12-25" },
  "tool-name": {
    fits: (text) => /^[\w-]+$/.test(text),
    words: "plain letters, digits, _ and -, with no spaces",
  },
  email: { fits: (text) => /^[^\s@]+@[^\s@]+$/.test(text), words: "an email address" },
};

function isCalendarDate(text: string): boolean {
  const instant = /^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) : NaN;
  return !Number.isNaN(instant) && new Date(instant).toISOString().startsWith(text);
}

export function checkFormat(
  label: string,
  format: TextFormat | undefined,
  text: string,
  path: Path,
): Finding[] {
  const rule = format && FORMATS[format];
  if (!rule || text === "" || rule.fits(text)) return [];
  return [error("bad-format", `${label} is "${text}". It must be ${rule.words}.`, path)];
}

export function checkLength(label: string, text: string, limit: number | undefined, path: Path): Finding[] {
  // Counts code points, not UTF-16 units.
  const length = limit !== undefined && text.length > limit ? Array.from(text).length : 0;
  if (limit === undefined || length <= limit) return [];
  return [
    error("too-long", `${label} has ${length} characters, and the limit is ${limit}. Shorten it.`, path),
  ];
}

type Range = Pick<FieldOf<"number">, "label" | "min" | "max" | "unit" | "integer">;

export function checkRange(range: Range, value: number | undefined, path: Path, fixer: Fixer): Finding[] {
  const { label, min = -Infinity, max = Infinity, integer } = range;
  if (value === undefined) return [];
  const nearest = clamp(integer ? Math.round(value) : value, min, max);
  if (nearest === value) return [];
  const amount = (of: number): string => (range.unit ? `${of} ${unitAfter(of, range.unit)}` : `${of}`);
  const rule =
    value < min ? `at least ${amount(min)}` : value > max ? `at most ${amount(max)}` : "a whole number";
  return [
    error(
      "out-of-range",
      `${label} is ${amount(value)}. It must be ${rule}.`,
      path,
      fixer(`Set it to ${nearest}`, path, nearest),
    ),
  ];
}

function isEmpty({ field, value }: FieldValue): boolean {
  if (field.type === "line") return (value as Line).text.trim() === "";
  return typeof value === "string" ? value.trim() === "" : Array.isArray(value) && value.length === 0;
}

function checkRows({ label, unique }: FieldOf<"list">, rows: readonly JsonObject[], path: Path): Finding[] {
  if (unique === undefined) return [];
  const seen = new Set<unknown>();
  return rows.flatMap((row, index) => {
    const value = row[unique];
    const repeated = value !== "" && seen.has(value);
    seen.add(value);
    return repeated
      ? [
          error("repeated", `${label} has ${JSON.stringify(value)} more than once. Keep just one.`, [
            ...path,
            index,
            unique,
          ]),
        ]
      : [];
  });
}

/** Checks the constraints that a field declares. */
export function checkField(here: FieldValue, fixer: Fixer): Finding[] {
  const { field, value, path } = here;
  const { label } = field;
  if (!here.applies) return [];
  if (here.misshapen)
    return [
      error(
        "bad-value",
        `${label} holds a value that cannot be used. Set it again.`,
        path,
        fixer("Reset it", path, undefined),
      ),
    ];
  if (field.required && isEmpty(here)) {
    const remedy =
      field.type === "list"
        ? `Fill in at least one ${field.item}`
        : field.type.startsWith("reference") || field.type === "multiSelect"
          ? "Pick one"
          : "Fill it in";
    return [error("empty-field", `The field "${label}" is empty. ${remedy}.`, path)];
  }
  switch (field.type) {
    case "text":
      return [
        ...checkLength(label, value as string, field.maxLength, path),
        ...checkFormat(label, field.format, value as string, path),
      ];
    case "template":
    case "code":
      return checkLength(label, value as string, field.maxLength, path);
    case "texts":
      return (value as string[]).flatMap((text, index) =>
        checkFormat(label, field.format, text, [...path, index]),
      );
    case "number":
      return checkRange(field, value as number, path, fixer);
    case "references":
    case "list": {
      const rows = value as readonly JsonObject[];
      const over = rows.length - (field.max ?? Infinity);
      if (over > 0)
        return [
          error(
            "too-many",
            `${label} has ${rows.length} entries, and the limit is ${field.max}. Remove ${over}.`,
            path,
          ),
        ];
      return field.type === "list" ? checkRows(field, rows, path) : [];
    }
    default:
      return [];
  }
}
