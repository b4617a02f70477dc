import { valueAt } from "../../utils/json.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { localServer, NOT_ANSWERING } from "../browser/local-server.ts";

export const NEEDS_SERVER =
  "needs Callboard's local server. Download the project, and run callboard open with it.";

/** The server's id for each uploaded project. */
const sent = new WeakMap<ProjectContext, string>();

interface Asking {
  signal?: AbortSignal;
  onText?: (piece: string) => void;
}

/** Reads newline-delimited JSON up to the line with the result. */
async function readLines<T>(body: ReadableStream<BufferSource>, { onText }: Asking): Promise<T> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { done, value = "\n" } = await reader.read();
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines.filter(Boolean)) {
      const message = JSON.parse(line) as { piece: string } | { value: T };
      if ("value" in message) return message.value;
      onText?.(message.piece);
    }
    if (done) throw new Error("The answer broke off.");
  }
}

/** Sends a request about a project to the local server, uploading the project first if needed. */
export async function askAbout<T>(
  ctx: ProjectContext,
  route: string,
  body: object,
  asking: Asking = {},
): Promise<Result<T>> {
  if (!localServer) return fail(`This ${NEEDS_SERVER}`);
  const known = sent.get(ctx);
  const uploaded = known
    ? succeed(known)
    : await localServer.request<string>("POST", "live/projects", {
        ...ctx.project,
        layout: undefined,
        tests: undefined,
      });
  if (!uploaded.ok) return uploaded;
  sent.set(ctx, uploaded.value);
  try {
    const response = await localServer.fetch(`live/${route}`, {
      method: "POST",
      body: JSON.stringify({ ...body, project: uploaded.value }),
      signal: asking.signal,
    });
    if (response.ok && response.body) return succeed(await readLines<T>(response.body, asking));
    if (response.status !== 409 || !known) return fail(String(valueAt(await response.json(), ["message"])));
    sent.delete(ctx);
    return await askAbout(ctx, route, body, asking);
  } catch {
    return fail(NOT_ANSWERING);
  }
}
