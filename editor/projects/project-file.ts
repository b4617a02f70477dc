import type { Project } from "../../engine/document/project.ts";
import { saveProject } from "../../engine/document/save.ts";
import { download, fileStem } from "../browser/download.ts";

const downloaded = new WeakSet<Project>();

export function projectTitle({ name }: { name: string }): string {
  return name.trim() || "Untitled project";
}

export function copyOf(project: Project): Project {
  return { ...project, name: `${projectTitle(project)} (copy)` };
}

export function downloadProject(project: Project): void {
  download(`${fileStem(project.name)}.callboard.json`, saveProject(project));
  downloaded.add(project);
}

export function wasDownloaded(project: Project): boolean {
  return downloaded.has(project);
}
