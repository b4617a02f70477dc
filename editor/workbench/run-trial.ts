import type { LibraryItem } from "../../engine/document/project.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import type { Answer } from "../../engine/call/request.ts";
import type { Trial } from "../../runtime/try-item.ts";
import { askAbout } from "../live/server.ts";
import { modelOf, useLive } from "../live/settings.ts";

export async function runTrial(
  ctx: ProjectContext,
  item: LibraryItem,
  trial: Omit<Trial, "item">,
): Promise<Answer> {
  const asked = await askAbout<Answer>(ctx, "try", {
    trial: { ...trial, item: item.id },
    model: modelOf(useLive.getState()),
  });
  return asked.ok ? asked.value : { error: asked.message };
}
