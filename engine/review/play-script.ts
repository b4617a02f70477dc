import { groupBy } from "../../utils/group-by.ts";
import type { JsonObject } from "../../utils/json.ts";
import type { TestAnswer } from "../document/project.ts";
import type { CallAction, Input, Request } from "../call/request.ts";
import type { CallState } from "../call/state.ts";
import { logLength } from "../call/trace.ts";
import { usagesOf } from "../kinds/usages.ts";
import type { Program } from "../machine/program.ts";
import { answering, automaticInput, timed } from "../run/offline.ts";
import { advance, startCall } from "./call-cache.ts";
import { aboutOf, callSetupOf, actionOf, Visits, type Script } from "./script.ts";
import type { Run } from "./write-script.ts";

export interface Played extends Run {
  state: CallState;
  /** The length of the trace before each input. */
  traceLengths: number[];
  /** What each outside service was sent, in order. */
  asked: JsonObject[];
  /** The call stopped at a `listen` request that the script has no answer for. */
  unanswered: boolean;
}

/** The answers for one visit to one step. */
interface Queue {
  answers: TestAnswer[];
  lines: number;
}

const NEUTRAL = { text: "", number: 0, boolean: false };

function isPersonsMove({ say, keys, action }: TestAnswer): boolean {
  return say !== undefined || keys !== undefined || action === "hangup";
}

/** If the step no longer contains the answer's question, it is taken to be reworded, and the answer still applies. */
function isReworded({ ctx, plan }: Program, { step, about }: TestAnswer): boolean {
  return !usagesOf(ctx.catalog, plan.step(step)).some(({ text }) => text.includes(about ?? ""));
}

function fits(program: Program, request: Request, answer: TestAnswer): boolean {
  if (answer.asks !== request.type) return false;
  const about = aboutOf(request);
  if (about === answer.about) return true;
  return request.type === "extract" && about !== undefined && isReworded(program, answer);
}

/** Takes a request's answer from the queue, discarding earlier ones whose requests are no longer made. */
function takeAnswer(program: Program, request: Request, queue: Queue): TestAnswer | undefined {
  const { answers } = queue;
  let index: number;
  if (request.type === "listen") {
    // An interruption of a line that has since been removed becomes an ordinary reply.
    index = answers.findIndex((answer) => answer.asks === "listen" || isPersonsMove(answer));
  } else if (request.type === "speech") {
    const [next] = answers;
    const due = next?.tool === undefined ? (next?.afterLines ?? 0) <= queue.lines : request.mayUseTools;
    index = next?.asks === "speech" && due ? 0 : -1;
    queue.lines++;
  } else {
    // An answer from a later turn must not be used early.
    index = answers.findIndex((answer) => answer.asks === "listen" || fits(program, request, answer));
    if (answers[index]?.asks === "listen") index = -1;
  }
  if (index < 0) return undefined;
  queue.lines = 0;
  return answers.splice(0, index + 1).at(-1);
}

/** The default for a request that the script does not cover: no choice, nothing extracted, or the first outcome. */
function plainAnswer(state: CallState, request: Request): CallAction {
  if (request.type === "outside") return answering(state, { outcome: request.outcomes[0]?.id });
  const asked = request.type === "extract" && request.expression ? request.wanted[0] : undefined;
  return answering(state, asked ? { values: { [asked.name]: NEUTRAL[asked.type] } } : {});
}

/** Runs a script in test mode, which has no side effects. */
export function playScript(program: Program, script: Script): Played {
  const byVisit = groupBy(script.answers, ({ visit = 1, step }) => `${visit} ${step}`);
  const queues = new Map([...byVisit].map(([key, answers]): [string, Queue] => [key, { answers, lines: 0 }]));

  const setup = callSetupOf(script.setup);
  const visits = new Visits();
  const inputs: Input[] = [];
  const traceLengths: number[] = [];
  const asked: JsonObject[] = [];
  let state = startCall(program, setup);
  for (let { request } = state.context; request; { request } = state.context) {
    const queue = queues.get(`${visits.current(state)} ${request.step}`);
    const answer = queue && takeAnswer(program, request, queue);
    if (answer?.action === "stop") break;
    if (!answer && request.type === "listen")
      return { setup, inputs, traceLengths, asked, state, unanswered: true };
    const input = answer
      ? timed(program, state, actionOf(state, answer), "test")
      : (automaticInput(program, state) ?? timed(program, state, plainAnswer(state, request), "default"));
    if (request.type === "outside" && (input.type === "answer" || input.type === "time"))
      asked.push(request.payload);
    inputs.push(input);
    traceLengths.push(logLength(state.context.log));
    state = advance(program, state, input);
  }
  return { setup, inputs, traceLengths, asked, state, unanswered: false };
}
