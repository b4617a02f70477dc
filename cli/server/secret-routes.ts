import { Hono, type Context } from "hono";
import { HTTPException } from "hono/http-exception";
import * as z from "zod";
import type { SecretFile } from "../../runtime/secrets/secret-file.ts";

/** Parses a request's JSON body. An error never quotes it, because it may hold an API key. */
export async function bodyOf<T>(context: Context, schema: z.ZodType<T>): Promise<T> {
  const parsed = schema.safeParse(await context.req.json().catch(() => undefined));
  if (parsed.success) return parsed.data;
  throw new HTTPException(400, {
    message: "The local server did not understand the request. Reload the page.",
  });
}

const hosts = z.array(z.string()).optional();
const changeSchema = z.object({
  name: z.string(),
  value: z.string().optional(),
  approve: hosts,
  withdraw: hosts,
});

/** Secret values are write-only. Each route responds with the updated list. */
export function secretRoutes(secrets: SecretFile): Hono {
  const routes = new Hono();
  const listing = (context: Context): Response =>
    context.json({ path: secrets.path, secrets: secrets.list() });
  routes.get("/", listing);
  routes.put("/", async (context) => {
    const { name, ...change } = await bodyOf(context, changeSchema);
    const updated = secrets.update(name, change);
    return updated.ok ? listing(context) : context.json({ message: updated.message }, 400);
  });
  routes.delete("/", async (context) => {
    secrets.remove((await bodyOf(context, changeSchema)).name);
    return listing(context);
  });
  routes.put("/model-key", async (context) => {
    const { baseUrl, key } = await bodyOf(context, z.object({ baseUrl: z.string(), key: z.string() }));
    secrets.setModelKey(baseUrl, key);
    return listing(context);
  });
  return routes;
}
