import { once } from "node:events";
import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isProjectFile } from "../../engine/document/load.ts";
import { readJson } from "../../engine/document/read-json.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { readServedFile, type ServedFile } from "../server/served-file.ts";
import { DEFAULT_PORT, portsFor, startServer } from "../server/server.ts";

async function inspect(file: string): Promise<Result<ServedFile>> {
  const path = resolve(file);
  const { text, fault } = readServedFile(path);
  if (text === undefined) return fail(`${file}: ${fault}`);
  const { openFile } = await import("../../formats/open.ts");
  const opened = await openFile(text, basename(path));
  if (!opened.ok) return fail(`${file}: ${opened.message}`);
  const json = readJson(text);
  return succeed({ path, native: json.ok && isProjectFile(json.value) });
}

function refuse(message: string): number {
  console.error(message);
  return 2;
}

/** Serves the editor until the process is told to stop. */
export async function openCommand(file: string | undefined, options: { port?: number }): Promise<number> {
  const served = file === undefined ? undefined : await inspect(file);
  if (served && !served.ok) return refuse(served.message);
  // The same relative path works from this file and from its chunk in dist/chunks.
  const editor = fileURLToPath(new URL(/* @vite-ignore */ "../../dist/editor", import.meta.url));
  if (!existsSync(join(editor, "index.html")))
    return refuse("The editor is not built. Run npm run build, then try again.");

  const server = await startServer({ editor, file: served?.value, ports: portsFor(options.port) });
  if (!server.ok) return refuse(server.message);
  const stopped = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  console.log(`Callboard is running at ${server.value.url}`);
  if (options.port === undefined && server.value.port !== DEFAULT_PORT)
    console.log(
      `Port ${DEFAULT_PORT} is in use. Your browser keeps a separate list of projects for each port.`,
    );
  if (served)
    console.log(
      served.value.native
        ? `Edits are saved to ${file}.`
        : `${file} is imported into the browser. The file itself is never changed.`,
    );
  console.log("Press Ctrl+C to stop.");
  await stopped;
  await server.value.close();
  return 0;
}
