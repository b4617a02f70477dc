import type { Problem } from "../engine/document/problem.ts";
import { destinationTarget } from "../engine/document/lookup.ts";
import type { Project } from "../engine/document/project.ts";
import type { ProjectContext } from "../engine/kinds/kind.ts";
import type { ExportedFile } from "./format.ts";

/** Replaces each live value with its test one, so that no exporter can write the live one by mistake. */
export function withTestTargets(ctx: ProjectContext): ProjectContext {
  const destinations = ctx.project.destinations.map((destination) => ({
    ...destination,
    live: destinationTarget(destination, "test"),
  }));
  return { ...ctx, project: { ...ctx.project, destinations } };
}

/** The destinations that would ring a real person from a test export. A hand-off rings nobody. */
export function stillLive(project: Project): Pick<Problem, "message" | "subject" | "path">[] {
  return project.destinations
    .filter(({ type, live, test }) => type !== "agent" && live.trim() !== "" && test.trim() === "")
    .map(({ id, name }) => ({
      subject: { type: "destination", id },
      path: ["test"],
      message: `The destination ${name.trim() || id} has no test value, so this export would dial its live one. Give it a test value.`,
    }));
}

const DIALLED =
  /"(?:number|phone_number|forwardingPhoneNumber|sip_uri|sipUri)": "(\+\d{7,15}|sips?:[^"{]+)"/g;

/** Numbers in an import's passthrough, outside any destination, that a runtime may dial. */
export function unlistedNumbers(
  { destinations }: Project,
  files: readonly ExportedFile[],
): { message: string }[] {
  const listed = new Set(destinations.map((destination) => destinationTarget(destination, "test")));
  const dialled = new Set(
    files.flatMap(({ text }) => Array.from(text.matchAll(DIALLED), ([, address = ""]) => address)),
  );
  return [...dialled]
    .filter((address) => !listed.has(address))
    .map((address) => ({
      message: `The imported settings hold ${address}, which has no test value. Export a draft, and change it in the file.`,
    }));
}
