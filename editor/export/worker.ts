import { expose } from "comlink";
import type { Project } from "../../engine/document/project.ts";
import { exportProject, type Exported, type TargetId } from "../../formats/export.ts";
import { catalog } from "../../nodes/index.ts";

/** Always exports as a draft: the dialog shows the obstacles and blocks the download itself. */
function prepare(project: Project, target: TargetId, numbers: "live" | "test"): Promise<Exported> {
  return exportProject({ project, catalog }, target, { numbers, draft: true });
}

export type Prepare = typeof prepare;

expose(prepare);
