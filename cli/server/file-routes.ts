import { basename } from "node:path";
import { Hono } from "hono";
import { valueAt } from "../../utils/json.ts";
import { isFromNewerRelease, loadProject } from "../../engine/document/load.ts";
import { readJson } from "../../engine/document/read-json.ts";
import { saveProject } from "../../engine/document/save.ts";
import { readServedFile, saveServedFile, type ServedFile } from "./served-file.ts";

/** Reads and saves the one file that the server was started with. A request cannot name another. */
export function fileRoutes(file: ServedFile | undefined): Hono {
  const routes = new Hono();
  routes.get("/", (context) =>
    context.json(file ? { ...file, name: basename(file.path), ...readServedFile(file.path) } : null),
  );
  routes.put("/", async (context) => {
    const body = readJson(await context.req.text());
    if (!body.ok) return context.json({ message: body.message }, 400);
    if (!file?.native || valueAt(body.value, ["path"]) !== file.path)
      return context.json(
        { message: "The local server was not started to save this file. Run callboard open with it." },
        403,
      );
    const project = loadProject(valueAt(body.value, ["project"]));
    if (!project.ok) return context.json({ message: project.message }, 400);
    if (isFromNewerRelease(project.value))
      return context.json(
        { message: "This project was saved by a newer Callboard. Update Callboard to edit it." },
        400,
      );
    const saved = saveServedFile(file.path, saveProject(project.value), valueAt(body.value, ["revision"]));
    return saved.ok
      ? context.json({ revision: saved.value })
      : context.json({ message: saved.message }, "changed" in saved ? 409 : 500);
  });
  return routes;
}
