import { randomUUID } from "node:crypto";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { stream } from "hono/streaming";
import * as z from "zod";
import { isJsonObject, valueAt, type JsonObject } from "../../utils/json.ts";
import { loadProject } from "../../engine/document/load.ts";
import { readConfig } from "../../engine/kinds/config.ts";
import { compile, type Program } from "../../engine/machine/program.ts";
import { variablesSchema } from "../../engine/run/recording.ts";
import type { CallState } from "../../engine/call/state.ts";
import { catalog } from "../../nodes/index.ts";
import { mcpServer } from "../../nodes/mcp-server/kind.ts";
import {
  answerRequest,
  answerWithin,
  MODEL_MILLISECONDS,
  type AnswerOptions,
} from "../../runtime/answer-request.ts";
import { builtInConnectors } from "../../runtime/built-in-connectors.ts";
import { playCaller } from "../../runtime/model/caller.ts";
import { openModel, type Model } from "../../runtime/model/model.ts";
import type { SecretFile } from "../../runtime/secrets/secret-file.ts";
import { approvedHost } from "../../runtime/secrets/service-keys.ts";
import { tryItem } from "../../runtime/try-item.ts";
import { runAfterCall } from "../../runtime/use-item.ts";
import { bodyOf } from "./secret-routes.ts";

const PROGRAMS_KEPT = 4;
const DISCOVERY_MILLISECONDS = 30_000;

const object = z.custom<JsonObject>(isJsonObject);
const modelSchema = z.object({
  baseUrl: z.string(),
  model: z.string(),
  embeddingModel: z.string().optional(),
});
/** Each request lists the model and connectors that the user has enabled. The server enables none by default. */
const liveSchema = z.object({
  project: z.string(),
  model: modelSchema.optional(),
  connectors: z.array(z.string()).default([]),
});
/** Rejects live mode: the editor may not make production calls. */
const state = z.custom<CallState>((value) =>
  ["simulation", "preview"].includes(valueAt(value, ["context", "setup", "mode"]) as string),
);
const callSchema = liveSchema.extend({ state });
const trialSchema = liveSchema.extend({
  trial: z.object({
    item: z.string(),
    tool: z.string(),
    arguments: object,
    variables: variablesSchema,
    said: z.string().optional(),
  }),
});

/** Lets the editor's simulator and Library reach the model and the connectors. */
export function liveRoutes(secrets: SecretFile): Hono {
  const routes = new Hono();
  const programs = new Map<string, Program>();

  function modelFor(settings: z.output<typeof modelSchema>): Model {
    if (!approvedHost(settings.baseUrl) || !settings.baseUrl.includes("://"))
      throw new HTTPException(400, {
        message: "The model's address must look like http://localhost:11434/v1.",
      });
    return openModel({ ...settings, apiKey: secrets.modelKey(settings.baseUrl) });
  }

  function prepare(
    { project, model, connectors }: z.output<typeof liveSchema>,
    { signal }: Request,
  ): [Program, AnswerOptions] {
    const program = programs.get(project);
    if (!program)
      throw new HTTPException(409, { message: "The local server no longer has this project. Try again." });
    return [
      program,
      { model: model && modelFor(model), connectors: builtInConnectors(connectors), secrets, signal },
    ];
  }

  // A project is uploaded once per edit, and a call's requests refer to it by id.
  routes.post("/projects", async (context) => {
    const project = loadProject(await bodyOf(context, object));
    if (!project.ok) return context.json({ message: project.message }, 400);
    const id = randomUUID();
    programs.set(id, compile({ project: project.value, catalog }));
    if (programs.size > PROGRAMS_KEPT) programs.delete(programs.keys().next().value as string);
    return context.json(id);
  });

  // Streams NDJSON: each chunk of the model's text, then the answer.
  routes.post("/answer", async (context) => {
    const body = await bodyOf(context, callSchema);
    const [program, options] = prepare(body, context.req.raw);
    context.header("Content-Type", "application/x-ndjson");
    return stream(context, async (lines) => {
      const onText = (piece: string): void => void lines.writeln(JSON.stringify({ piece }));
      const value = await answerRequest(program, body.state, { ...options, onText });
      await lines.writeln(JSON.stringify({ value: value ?? null }));
    });
  });

  routes.post("/caller", async (context) => {
    const body = await bodyOf(context, callSchema.extend({ model: modelSchema, persona: z.string() }));
    const played = await playCaller(modelFor(body.model), body.persona, body.state, context.req.raw.signal);
    return played.ok ? context.json({ value: played.value }) : context.json({ message: played.message }, 502);
  });

  routes.post("/after-call", async (context) => {
    const body = await bodyOf(context, callSchema);
    const [program, options] = prepare(body, context.req.raw);
    return Response.json({ value: await runAfterCall(program, body.state, options) });
  });

  routes.post("/try", async (context) => {
    const body = await bodyOf(context, trialSchema);
    const [program, options] = prepare(body, context.req.raw);
    return Response.json({ value: await tryItem(program, body.trial, options) });
  });

  routes.post("/discover", async (context) => {
    const config = readConfig(mcpServer.form, await bodyOf(context, object));
    const { discoverTools } = await import("../../runtime/connectors/built-in/mcp.ts");
    const { data, error } = await answerWithin(
      DISCOVERY_MILLISECONDS,
      { secrets },
      async (vault, signal) => ({ data: await discoverTools(config, vault, fetch, signal) }),
    );
    return error === undefined ? Response.json(data) : context.json({ message: error }, 502);
  });

  routes.post("/check-model", async (context) => {
    const model = modelFor(await bodyOf(context, modelSchema));
    const prompt = {
      system: "Answer in one word.",
      messages: [{ role: "user", text: "Say ready." }],
    } as const;
    const { error } = await answerWithin(MODEL_MILLISECONDS, {}, async (_vault, signal) => ({
      text: (await model.complete(prompt, signal)).text,
    }));
    return error === undefined ? context.json(null) : context.json({ message: error }, 502);
  });
  return routes;
}
