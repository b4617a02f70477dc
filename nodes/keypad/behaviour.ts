import { counted } from "../../utils/text.ts";
import { linkedStep } from "../../engine/document/lookup.ts";
import { afterSpeaking, endLeg, finish, goTo, wait, type Move } from "../../engine/call/move.ts";
import type { Call } from "../../engine/kinds/behaviour/call.ts";
import type { Behaviour, Here } from "../../engine/kinds/behaviour/phase.ts";
import {
  finishKeyOf,
  MOST_DIGITS,
  stepLength,
  timeoutCeiling,
  type KeypadConfig,
  type Length,
} from "./form.ts";

type At = Here<KeypadConfig>;
type Outcome = "complete" | "incomplete" | "no_input";

/** One try. `until` is when its overall timeout runs out, in milliseconds since the call began. */
type Collection = { attempt: number; entered: string; until: number };

export const PREVIEW_DIGITS = "1234";
/** After an entry completes on its last digit, a trailing finish key is ignored for this long. */
const FINISH_KEY_MILLISECONDS = 5000;

function lengthOf({ config, tool }: At): Length {
  if (!tool) return stepLength(config);
  const expected = tool.arguments.expected_digits;
  return typeof expected === "number"
    ? { shortest: expected, longest: expected }
    : { shortest: 1, longest: Math.min(config.maxDigits, MOST_DIGITS) };
}

/**
 * Example input: Quick preview's entry, a valid one and a short one. After some digits, the keypad keys that complete
 * the entry or cut it short.
 */
function entriesToTry({ shortest, longest }: Length, finishKey: string, entered: string): string[] {
  const sample = (from: number, to: number): string => "1234567890".repeat(4).slice(from, to);
  const valid = sample(entered.length, shortest) + (shortest < longest ? finishKey : "");
  const short = sample(entered.length, shortest - 1) + finishKey;
  return [...new Set([entered === "" ? PREVIEW_DIGITS : "", valid, short])].filter(Boolean);
}

function listen(call: Call, here: At, collection: Collection): Move {
  const { entered, until } = collection;
  const length = lengthOf(here);
  const finishKey = finishKeyOf(here.config);
  const left = (until - call.context.now) / 1000;
  const examples = entriesToTry(length, finishKey, entered);
  return wait(
    {
      type: "listen",
      keypad: { entered, minDigits: length.shortest, maxDigits: length.longest, finishKey, examples },
    },
    {
      data: collection,
      seconds: entered === "" ? left : Math.min(left, here.config.gapSeconds),
    },
  );
}

function ask(call: Call, { config }: At, attempt: number): Move {
  if (attempt > 1) call.say(config.retry, { voiceInterrupts: false, keysInterrupt: false });
  call.say(config.prompt, { voiceInterrupts: false, keysInterrupt: config.keysInterrupt });
  return afterSpeaking("receivingKeys", attempt);
}

function conclude(call: Call, here: At, outcome: Outcome, { attempt, entered }: Collection): Move {
  const { config, step, tool } = here;
  const hidden = !call.context.recording;
  if (hidden) call.keepPrivate(entered);
  if (tool) {
    const stored = outcome === "complete" && config.keepIn !== "";
    if (stored) call.setVariable(config.keepIn, entered);
    const count = counted(entered.length, "digit");
    const entry = hidden ? `${count}, hidden from you while recording is paused` : entered;
    const messages = {
      complete: `The caller entered ${entry}.${stored ? ` The entry is kept in ${config.keepIn}.` : ""}`,
      incomplete: `The entry is incomplete: the caller entered ${entered ? `only ${entry}` : "no digits"}.`,
      no_input: "The caller pressed no keys.",
    };
    return finish(outcome, messages[outcome]);
  }
  if (outcome === "complete") {
    if (config.variable) call.setVariable(config.variable, entered);
    return finish(outcome);
  }
  const fault = outcome === "no_input" ? "no keys were pressed" : "too few digits were entered";
  const last = attempt >= config.tries;
  call.note("keypad", `Keypad, try ${attempt} of ${config.tries}: ${fault}.`, { forModel: last });
  if (!last) return goTo("prompting", attempt + 1);
  call.notify({ type: "outcome", exit: outcome });
  return outcome === "no_input" && !linkedStep(call.project, step, outcome)
    ? endLeg("inactivity")
    : finish(outcome);
}

function timedOut(call: Call, here: At, collection: Collection): Move {
  const { entered, until } = collection;
  if (entered === "") return conclude(call, here, "no_input", collection);
  // A tool with no length to go by cannot tell a finished entry from one that the overall timeout cut off.
  const cutOff = here.tool !== undefined && call.context.now >= until;
  const complete = !cutOff && entered.length >= lengthOf(here).shortest;
  return conclude(call, here, complete ? "complete" : "incomplete", collection);
}

export const keypadBehaviour: Behaviour<KeypadConfig> = {
  prompting: {
    next: ["receivingKeys"],
    enter(call, here) {
      const { tool, data: attempt = 1 } = here;
      if (!tool) return ask(call, here, attempt as number);
      const request = (tool.arguments.prompt as string).trim();
      if (request === "")
        return finish("refused", "Nothing was asked: prompt must say what the caller should type.");
      // Bypasses `say`: the model's text must not be rendered as a template, which could read variables.
      call.leg.speech = [
        ...call.leg.speech,
        { type: "speech", text: request, voiceInterrupts: false, keysInterrupt: false },
      ];
      return afterSpeaking("receivingKeys", 1);
    },
  },

  receivingKeys: {
    next: ["prompting"],
    ends: ["inactivity"],
    listens: true,
    enter(call, here) {
      const seconds = Math.min(here.config.timeoutSeconds, timeoutCeiling(call.project.settings));
      const until = call.context.now + Math.round(seconds * 1000);
      return listen(call, here, { attempt: here.data as number, entered: "", until });
    },
    answered(call, here) {
      const { config, answer, tool } = here;
      const collection = { ...(here.data as Collection) };
      if (answer.timedOut) return timedOut(call, here, collection);
      const { shortest, longest } = lengthOf(here);
      const finishKey = finishKeyOf(config);
      const typed = answer.digits ?? "";
      if (call.setup.mode === "preview" && call.by === "default" && typed === PREVIEW_DIGITS)
        return conclude(call, here, "complete", { ...collection, entered: typed.slice(0, longest) });

      for (const [index, key] of typed.split("").entries()) {
        if (key === finishKey)
          return conclude(
            call,
            here,
            collection.entered.length >= shortest ? "complete" : "incomplete",
            collection,
          );
        if (tool || config.symbols || /\d/.test(key)) collection.entered += key;
        if (collection.entered.length < longest) continue;
        if (index === typed.length - 1)
          call.leg.spareKey = { key: finishKey, until: call.context.now + FINISH_KEY_MILLISECONDS };
        return conclude(call, here, "complete", collection);
      }
      return listen(call, here, collection);
    },
  },
};
