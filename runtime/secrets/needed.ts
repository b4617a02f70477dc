import { secretsIn } from "../../expression-lang/index.ts";
import type { LibraryItem } from "../../engine/document/project.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { usable } from "../../engine/kinds/operation.ts";
import { libraryUsages } from "../../engine/kinds/usages.ts";

export function hostsOf(ctx: ProjectContext, item: LibraryItem | undefined): string[] {
  const used = usable(ctx, item);
  return used?.operation.hosts?.(used.config) ?? [];
}

/** The secrets that these items refer to, each with the hosts that they would send it to. */
export function secretsNeeded(
  ctx: ProjectContext,
  items: readonly LibraryItem[] = ctx.project.library,
): Map<string, string[]> {
  const needed = new Map<string, string[]>();
  for (const item of items) {
    const templates = libraryUsages(ctx.catalog, item).filter(
      (usage) => usage.applies && usage.type === "template" && usage.secrets,
    );
    for (const name of templates.flatMap(({ text }) => secretsIn(text)))
      needed.set(name, [...new Set([...(needed.get(name) ?? []), ...hostsOf(ctx, item)])]);
  }
  return needed;
}

/** Also includes secrets that the project only declares, such as API keys that an import extracted. */
export function projectSecrets(ctx: ProjectContext): Map<string, string[]> {
  return new Map([
    ...ctx.project.secrets.map(({ name }): [string, string[]] => [name, []]),
    ...secretsNeeded(ctx),
  ]);
}
