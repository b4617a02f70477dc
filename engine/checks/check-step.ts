import type { Scope } from "../../expression-lang/index.ts";
import type { Path } from "../../utils/json.ts";
import { DESTINATION_LIMITS, SETTING_LIMITS } from "../document/limits.ts";
import type { Attachment, Condition, Settings, Step } from "../document/project.ts";
import { configOf, kindOf, reservedToolNames, type AnyKind } from "../kinds/catalog.ts";
import { fieldValues } from "../kinds/config.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { attachedTools, conversationOf, hasConditions } from "../kinds/traits.ts";
import { usagesOf } from "../kinds/usages.ts";
import { checkField, checkRange, stepFixer, type Fixer } from "./check-fields.ts";
import { checkUsage } from "./check-usages.ts";
import { error, warning, type Finding } from "../document/problem.ts";

/** Prefixes each finding's path with `base`. */
export function under(base: Path, findings: readonly Finding[] = []): Finding[] {
  return findings.map((finding) => ({ ...finding, path: finding.path && [...base, ...finding.path] }));
}

const SILENCE_RANGES = [
  { key: "remindAfterSeconds", label: "The wait before a reminder", ...SETTING_LIMITS.silenceSeconds },
  { key: "reminders", label: "The number of reminders", ...SETTING_LIMITS.reminders, integer: true },
  { key: "giveUpAfterSeconds", label: "The wait before giving up", ...SETTING_LIMITS.silenceSeconds },
] as const;

export function checkSilence(silence: Settings["silence"] | undefined, fixer: Fixer): Finding[] {
  return SILENCE_RANGES.flatMap((range) =>
    checkRange(range, silence?.[range.key], ["silence", range.key], fixer),
  );
}

function checkConditions(conditions: readonly Condition[] = [], base: Path, name: string): Finding[] {
  return conditions.flatMap(({ text }, index) =>
    text.trim() === ""
      ? [
          error("empty-condition", `${name} ${index + 1} is empty. Say when it applies, or delete it.`, [
            ...base,
            index,
            "text",
          ]),
        ]
      : [],
  );
}

function checkAnywhere(ctx: ProjectContext, step: Step, fixer: Fixer): Finding[] {
  const { anywhere } = step;
  if (!anywhere) return [];
  const findings = [
    ...checkConditions(anywhere.goBack, ["anywhere", "goBack"], "Way back"),
    ...checkRange(
      { label: "The cool-down", min: 0, integer: true, unit: "steps" },
      anywhere.coolDown,
      ["anywhere", "coolDown"],
      fixer,
    ),
  ];
  if (anywhere.text.trim() === "") {
    findings.push(
      error(
        "empty-condition",
        "It can be reached from anywhere, but does not say when. Fill in its condition.",
        ["anywhere", "text"],
      ),
    );
  }
  if (anywhere.goBack?.length && !hasConditions(ctx, step)) {
    findings.push(
      warning(
        "unused-setting",
        "This kind of step never looks at conditions, so its ways back are never taken.",
        ["anywhere", "goBack"],
      ),
    );
  }
  return findings;
}

/** A tool that takes the name of another built-in one would be left out of every call. */
function checkToolName(
  { catalog }: ProjectContext,
  kind: AnyKind,
  attachment: Attachment,
  base: Path,
): Finding[] {
  return fieldValues(kind.form, attachment.config, "tool", base).flatMap(({ field, value, path }) => {
    if (field.type !== "text" || field.format !== "tool-name") return [];
    const name = value as string;
    return !kind.tool?.reserves.includes(name) && reservedToolNames(catalog).has(name)
      ? [error("reserved-name", `The name ${name} belongs to another built-in tool. Rename it.`, path)]
      : [];
  });
}

function checkTools(ctx: ProjectContext, step: Step, fixer: Fixer): Finding[] {
  const tools = step.tools ?? [];
  if (tools.length === 0) return [];
  if (!conversationOf(ctx, step))
    return [
      warning("unused-setting", "The agent does not talk at this step, so its tools are never offered.", [
        "tools",
      ]),
    ];
  const findings = tools.flatMap((attachment, index) => {
    const kind = ctx.catalog.kinds.get(attachment.kind);
    const base = ["tools", index, "config"];
    if (attachment.off) return [];
    if (!kind?.tool)
      return [
        error(
          "unknown-kind",
          `This version of Callboard has no "${attachment.kind}" tool. Update Callboard, or switch the tool off.`,
          ["tools", index],
        ),
      ];
    return [
      ...checkToolName(ctx, kind, attachment, base),
      ...fieldValues(kind.form, attachment.config, "tool", base).flatMap((value) => checkField(value, fixer)),
      ...under(base, kind.check?.(configOf(kind, attachment), { ...ctx, step, attachment })),
    ].map((finding) => ({
      ...finding,
      message: `${kind.tool?.label ?? kind.label} tool: ${finding.message}`,
      path: finding.path ?? ["tools", index],
    }));
  });
  const destinations = new Set(
    attachedTools(ctx, step).flatMap(
      ({ tool, config }) => tool.exits?.(config, { ...ctx, step }).map(({ id }) => id) ?? [],
    ),
  );
  if (destinations.size > DESTINATION_LIMITS.perAgent && !findings.some(({ code }) => code === "too-many")) {
    findings.push(
      error(
        "too-many",
        `Its tools have ${destinations.size} destinations, and the limit is ${DESTINATION_LIMITS.perAgent}. Remove some.`,
        ["tools"],
      ),
    );
  }
  return findings;
}

/** What is wrong with a step's own settings. */
export function checkStep(ctx: ProjectContext, scope: Scope, step: Step): Finding[] {
  const kind = kindOf(ctx.catalog, step);
  const fixer = stepFixer(step.id);
  return [
    ...fieldValues(kind.form, step.config, "step", ["config"]).flatMap((value) => checkField(value, fixer)),
    ...under(["config"], kind.check?.(configOf(kind, step), { ...ctx, step })),
    ...checkConditions(step.conditions, ["conditions"], "Condition"),
    ...checkAnywhere(ctx, step, fixer),
    ...checkSilence(step.silence, fixer),
    ...checkTools(ctx, step, fixer),
    ...usagesOf(ctx.catalog, step).flatMap((usage) => checkUsage(ctx, scope, usage, fixer)),
  ];
}
