import { canonicalJson, isJsonObject, own, valueAt, type Json } from "../../../utils/json.ts";
import {
  allSteps,
  findDestination,
  findFlow,
  findLibraryItem,
  findStep,
  flowOfStep,
} from "../../document/lookup.ts";
import type { Attachment, Condition, Project, Step } from "../../document/project.ts";
import { kindOf, stepName } from "../../kinds/catalog.ts";
import { readConfig } from "../../kinds/config.ts";
import { conditionLabel, exitsOf } from "../../kinds/exits.ts";
import type { Field, Form, Line } from "../../kinds/field.ts";
import type { ProjectContext } from "../../kinds/kind.ts";
import { contrast, quoted, sentence } from "./contrast.ts";

export interface Change {
  type: "added" | "removed" | "changed";
  message: string;
  /** The step that it is in, if any. */
  step: string | null;
  exit?: string;
  /** The variable's name, or the id of the destination or library item. The settings are `settings`. */
  subject?: string;
}

type Pair<T> = readonly [before: T, after: T];
type Say = (message: string, exit?: string) => void;

const same = (a: unknown, b: unknown): boolean => canonicalJson(a) === canonicalJson(b);

/** Matches two lists by key. */
function matched<T>(
  [before, after]: Pair<readonly T[]>,
  keyOf: (item: T) => string,
): { added: T[]; removed: T[]; common: Pair<T>[]; reordered: boolean } {
  const old = new Map(before.map((item) => [keyOf(item), item]));
  const keys = new Set(after.map(keyOf));
  const common = after.flatMap((item) =>
    old.has(keyOf(item)) ? [[old.get(keyOf(item)) as T, item] as const] : [],
  );
  const staying = before.filter((item) => keys.has(keyOf(item)));
  return {
    added: after.filter((item) => !old.has(keyOf(item))),
    removed: before.filter((item) => !keys.has(keyOf(item))),
    common,
    reordered: common.some(([item], index) => item !== staying[index]),
  };
}

function words(key: string): string {
  return key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}

function sayChanged(say: Say, label: string, [before, after]: Pair<unknown>, exit?: string): void {
  const [from, to] = contrast(before as Json, after as Json);
  say(`${label} changed from ${from} to ${to}`, exit);
}

/** Compares plain records, such as the settings, field by field. */
function compareRecords(
  say: Say,
  prefix: string,
  [before, after]: Pair<object | undefined>,
  ...skipped: string[]
): void {
  for (const key of new Set([...Object.keys(before ?? {}), ...Object.keys(after ?? {})])) {
    const values = [valueAt(before, [key]), valueAt(after, [key])] as const;
    if (["origin", "id", ...skipped].includes(key) || same(values[0] ?? "", values[1] ?? "")) continue;
    if (values.every((value) => isJsonObject(value)))
      compareRecords(say, `${prefix}${words(key)}: `, values as Pair<object>);
    else sayChanged(say, prefix + words(key), values);
  }
}

function shown({ project, catalog }: ProjectContext, field: Field, value: unknown): unknown {
  const named = (id: string): string => {
    const step = findStep(project, id);
    const part = findDestination(project, id) ?? findLibraryItem(project, id) ?? findFlow(project, id);
    return part?.name || (step ? stepName(catalog, step) : id);
  };
  if (field.type === "select") return field.options.find((option) => option.value === value)?.label;
  if (field.type === "reference") return named(value as string);
  if (field.type === "references") return (value as string[]).map(named);
  if (field.type !== "line") return value;
  const { mode, text } = value as Line;
  return mode === "prompt" && text !== "" ? `In its own words: ${text}` : text;
}

function compareForms(
  say: Say,
  contexts: Pair<ProjectContext>,
  prefix: string,
  form: Form,
  stored: Pair<object>,
): void {
  const configs = stored.map((config) => readConfig(form, config) as Record<string, unknown>);
  for (const [key, field] of Object.entries(form)) {
    const values = [configs[0]?.[key], configs[1]?.[key]] as const;
    if (same(...values)) continue;
    const label = prefix + field.label;
    if (field.type === "group") compareForms(say, contexts, `${label}: `, field.form, values as Pair<object>);
    else if (field.type === "list") compareRows(say, contexts, prefix, field, values as Pair<object[]>);
    else sayChanged(say, label, [shown(contexts[0], field, values[0]), shown(contexts[1], field, values[1])]);
  }
}

function compareRows(
  say: Say,
  contexts: Pair<ProjectContext>,
  prefix: string,
  field: Extract<Field, { type: "list" }>,
  lists: Pair<object[]>,
): void {
  const positions = new Map(lists.flatMap((rows) => rows.map((row, index) => [row, index + 1] as const)));
  const keyOf = (row: object): string =>
    String(field.unique ? valueAt(row, [field.unique]) : positions.get(row));
  const { added, removed, common, reordered } = matched(lists, keyOf);
  const summary = (row: object): string =>
    quoted(
      Object.values(row)
        .filter((value) => value !== "")
        .flat()
        .join(", "),
    );
  for (const row of added) say(`${prefix}added the ${field.item} ${summary(row)}`);
  for (const row of removed) say(`${prefix}removed the ${field.item} ${summary(row)}`);
  for (const rows of common)
    compareForms(say, contexts, `${prefix}${field.item} ${keyOf(rows[1])}: `, field.form, rows);
  if (reordered) say(`${prefix}${field.label} are in another order`);
}

function compareConditions(
  say: Say,
  noun: string,
  lists: Pair<Condition[]>,
  leadsTo: (id: string) => string,
): void {
  const { added, removed, common, reordered } = matched(lists, ({ id }) => id);
  const name = ({ type }: Condition): string => (type === "rule" && noun === "condition" ? "rule" : noun);
  for (const one of added) say(`added the ${name(one)} ${quoted(one.text)}${leadsTo(one.id)}`, one.id);
  for (const one of removed) say(`removed the ${name(one)} ${quoted(one.text)}`);
  for (const [before, after] of common) {
    if (before.text !== after.text)
      sayChanged(say, `the ${name(after)}`, [before.text, after.text], after.id);
    else if (before.type !== after.type)
      say(
        `${quoted(after.text)} is now ${after.type === "rule" ? "a rule" : "judged by the model"}`,
        after.id,
      );
    else if (conditionLabel(before) !== conditionLabel(after))
      sayChanged(say, "an exit's label", [conditionLabel(before), conditionLabel(after)], after.id);
  }
  if (reordered) say(`the ${noun}s are in another order`);
}

function compareTools(say: Say, contexts: Pair<ProjectContext>, steps: Pair<Step>): void {
  const on = (step: Step): Attachment[] => (step.tools ?? []).filter(({ off }) => !off);
  const { added, removed, common } = matched([on(steps[0]), on(steps[1])], ({ id, kind }) => `${kind} ${id}`);
  const kindFor = ({ kind }: Attachment): ReturnType<typeof kindOf> | undefined =>
    contexts[1].catalog.kinds.get(kind);
  const name = (tool: Attachment): string => kindFor(tool)?.tool?.label ?? kindFor(tool)?.label ?? tool.kind;
  for (const tool of added) say(`switched on the tool ${name(tool)}`);
  for (const tool of removed) say(`switched off the tool ${name(tool)}`);
  for (const [before, after] of common) {
    compareForms(say, contexts, `${name(after)}: `, kindFor(after)?.form ?? {}, [
      before.config,
      after.config,
    ]);
    compareRecords(say, `${name(after)}: `, [before, after], "config", "off");
  }
}

function compareSteps(say: Say, contexts: Pair<ProjectContext>, steps: Pair<Step>): void {
  const [before, after] = steps;
  const { catalog } = contexts[1];
  const target = (side: 0 | 1, exit: string): string | undefined => {
    const step = findStep(contexts[side].project, own(steps[side].links, exit) ?? "");
    return step && quoted(stepName(catalog, step));
  };
  if (before.name !== after.name) say(`renamed from ${quoted(stepName(catalog, before))}`);
  const kind = kindOf(catalog, after);
  if (before.kind !== after.kind) sayChanged(say, "its kind", [kindOf(catalog, before).label, kind.label]);
  else if (kind === catalog.unknown) compareRecords(say, "", [before.config, after.config]);
  else compareForms(say, contexts, "", kind.form, [before.config, after.config]);
  const leadsTo = (id: string): string => (target(1, id) ? `, which leads to ${target(1, id)}` : "");
  compareConditions(say, "condition", [before.conditions ?? [], after.conditions ?? []], leadsTo);
  compareTools(say, contexts, steps);
  if (before.anywhere && after.anywhere)
    compareRecords(say, "from anywhere: ", [before.anywhere, after.anywhere], "goBack");
  else if (after.anywhere) say(`can now be reached from anywhere, when ${quoted(after.anywhere.text)}`);
  else if (before.anywhere) say("can no longer be reached from anywhere");
  compareConditions(say, "way back", [before.anywhere?.goBack ?? [], after.anywhere?.goBack ?? []], () => "");
  compareRecords(say, "silence: ", [before.silence, after.silence]);

  const had = new Set((before.conditions ?? []).map(({ id }) => id));
  for (const { id, label, type } of same(before.links, after.links) ? [] : exitsOf(contexts[1], after)) {
    const isNew = (type === "rule" || type === "words") && !had.has(id);
    if (isNew || own(before.links, id) === own(after.links, id)) continue;
    const [from, to] = [target(0, id), target(1, id)];
    const exit = `the exit ${quoted(label)}`;
    if (to) say(`${exit} now leads to ${to}${from ? ` instead of ${from}` : ""}`, id);
    else if (from) say(`${exit} no longer leads to ${from}`, id);
  }
}

/** What differs between two versions of a project, in words. Layout, notes, comments and test calls do not count. */
export function changesBetween(...contexts: Pair<ProjectContext>): Change[] {
  const changes: Change[] = [];
  const both = <T>(of: (project: Project) => T): Pair<T> => [
    of(contexts[0].project),
    of(contexts[1].project),
  ];
  const about =
    (name: string, location: Pick<Change, "step" | "subject">): Say =>
    (message, exit) =>
      void changes.push({
        type: "changed",
        message: sentence(`${name}: ${message}`),
        ...location,
        ...(exit !== undefined && { exit }),
      });
  const listed = <T>(
    noun: string,
    lists: Pair<readonly T[]>,
    describe: (item: T) => [key: string, name: string],
    compare: (say: Say, pair: Pair<T>) => void,
  ): void => {
    const { added, removed, common } = matched(lists, (item) => describe(item)[0]);
    const location = (item: T): Pick<Change, "step" | "subject"> =>
      noun === "step" ? { step: describe(item)[0] } : { step: null, subject: describe(item)[0] };
    for (const item of added)
      changes.push({ type: "added", message: `Added the ${noun} ${describe(item)[1]}.`, ...location(item) });
    for (const item of removed)
      changes.push({
        type: "removed",
        message: `Removed the ${noun} ${describe(item)[1]}.`,
        ...location(item),
      });
    for (const pair of common)
      compare(
        about(`${noun === "step" ? "" : `The ${noun} `}${describe(pair[1])[1]}`, location(pair[1])),
        pair,
      );
  };

  const { catalog } = contexts[1];
  listed(
    "step",
    both(allSteps),
    (step) => [step.id, stepName(catalog, step)],
    (say, pair) => {
      if (pair[0] !== pair[1]) compareSteps(say, contexts, pair);
      const [from, to] = both((project) => flowOfStep(project, pair[1].id));
      if (from?.id !== to?.id) say(`moved to ${to?.name || "another flow"}`);
    },
  );
  listed(
    "subflow",
    both(({ flows }) => flows.slice(1)),
    ({ id, name }) => [id, name],
    (say, pair) => compareRecords(say, "", pair, "steps"),
  );
  listed(
    "variable",
    both(({ variables }) => variables),
    ({ name }) => [name, name],
    (say, pair) => compareRecords(say, "", pair),
  );
  listed(
    "destination",
    both(({ destinations }) => destinations),
    ({ id, name }) => [id, name],
    (say, pair) => compareRecords(say, "", pair),
  );
  listed(
    "library item",
    both(({ library }) => library),
    ({ id, name }) => [id, name],
    (say, pair) => {
      compareRecords(say, "", pair, "config");
      compareForms(say, contexts, "", catalog.libraryKinds.get(pair[1].kind)?.form ?? {}, [
        pair[0].config,
        pair[1].config,
      ]);
    },
  );
  listed(
    "secret",
    both(({ secrets }) => secrets),
    ({ name }) => [name, name],
    () => {},
  );
  compareRecords(
    about("Settings", { step: null, subject: "settings" }),
    "",
    both(({ settings }) => settings),
  );
  compareRecords(
    about("The project", { step: null }),
    "",
    both(({ name, description }) => ({ name, description })),
  );
  return changes;
}
