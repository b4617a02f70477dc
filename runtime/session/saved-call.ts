import { createHash } from "node:crypto";
import * as z from "zod";
import { isJsonObject } from "../../utils/json.ts";
import { describeShapeFault } from "../../engine/document/read-shape.ts";
import type { Project } from "../../engine/document/project.ts";
import { readJson } from "../../engine/document/read-json.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { saveProject } from "../../engine/document/save.ts";
import type { Program } from "../../engine/machine/program.ts";
import { setupSchema } from "../../engine/run/recording.ts";
import type { CallState } from "../../engine/call/state.ts";
import { migrateFromVersion1 } from "./saved-call-v1.ts";

const FORMAT = "callboard-call";
const VERSION = 2;

/** Plain JSON. It holds all that was said, even while recording was paused, so delete it when the call ends. */
export interface SavedCall {
  format: typeof FORMAT;
  version: number;
  callId: string;
  /** The `revision` of the runtime that can resume it. */
  revision: string;
  state: CallState;
}

/** Changes with anything that can change a call. Moved cards, comments and test calls cannot. */
export function revisionOf(project: Project): string {
  const behaviour = saveProject({
    ...project,
    tests: [],
    comments: [],
    layout: { positions: {}, notes: [] },
  });
  return createHash("sha256").update(behaviour).digest("hex").slice(0, 16);
}

export function savedCall(revision: string, state: CallState): SavedCall {
  return { format: FORMAT, version: VERSION, callId: state.context.setup.callId ?? "", revision, state };
}

const entries = z.array(z.object({ type: z.string() }));
const savedSchema = z.object({
  revision: z.string(),
  state: z.object({
    context: z.object({
      setup: setupSchema.extend({ mode: z.literal("live"), callId: z.string() }),
      now: z.number(),
      leg: z.object({ frames: z.array(z.unknown()), speech: z.array(z.unknown()) }),
      request: z.object({ type: z.string(), id: z.number() }).nullable(),
      log: z.object({ full: z.array(entries), tail: entries }),
    }),
  }),
});

/** `given` is a saved call, or its JSON text. */
export function readSavedCall(program: Program, revision: string, given: unknown): Result<CallState> {
  const json = typeof given === "string" ? readJson(given) : succeed(given);
  if (!json.ok) return fail(`The saved call cannot be read. ${json.message}`);
  const { value } = json;
  if (!isJsonObject(value) || value.format !== FORMAT)
    return fail("This is not a saved call. Pass what save() or onSave gave.");
  if (value.version !== VERSION && value.version !== 1)
    return fail("This call was saved by another release of Callboard. Resume it with that release.");
  const parsed = savedSchema.safeParse(value);
  if (!parsed.success) return fail(`The saved call is damaged: ${describeShapeFault(parsed.error, value)}`);
  if (parsed.data.revision !== revision)
    return fail(
      `This call began on another version of the project (revision ${parsed.data.revision}, and this is ${revision}). Resume it with the version that it began on.`,
    );
  const { state: stored } = value as unknown as SavedCall;
  if (!stored.context.request) return fail("This call is over, so there is nothing to resume.");
  try {
    const state = value.version === 1 ? migrateFromVersion1(program, stored) : stored;
    program.machine.resolveState(state);
    return succeed(state);
  } catch {
    return fail("The saved call is damaged: it stands at a step that the project does not have.");
  }
}

/** Hands states to `onSave` one at a time, in order. Of those that arrive meanwhile, only the newest is kept. */
export class Saver {
  readonly #store: (state: CallState) => unknown;
  readonly #report: (error: unknown) => void;
  #newest: CallState | undefined;
  /** Whether the newest state was stored. */
  stored = Promise.resolve(true);

  constructor(store: (state: CallState) => unknown, report: (error: unknown) => void) {
    this.#store = store;
    this.#report = report;
  }

  save(state: CallState): void {
    const queued = this.#newest !== undefined;
    this.#newest = state;
    if (!queued) this.stored = this.stored.then(() => this.#write());
  }

  async #write(): Promise<boolean> {
    const state = this.#newest as CallState;
    this.#newest = undefined;
    try {
      await this.#store(state);
      return true;
    } catch (error) {
      this.#report(error);
      return false;
    }
  }
}
