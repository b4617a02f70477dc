import { toText } from "../../expression-lang/index.ts";
import { destinationTarget, findDestination, linkedStep } from "../../engine/document/lookup.ts";
import type { Destination } from "../../engine/document/project.ts";
import { afterSpeaking, failWith, finish, goTo, wait, type Move } from "../../engine/call/move.ts";
import { extractedValue } from "../../engine/call/request.ts";
import { targetsIn } from "../../engine/call/state.ts";
import type { Call } from "../../engine/kinds/behaviour/call.ts";
import { callId } from "../../engine/kinds/behaviour/facts.ts";
import { endCallerLeg, spokenTranscript } from "../../engine/kinds/behaviour/legs.ts";
import type { Behaviour, Here } from "../../engine/kinds/behaviour/phase.ts";
import type { StepContext } from "../../engine/kinds/kind.ts";
import { isE164, isSipAddress } from "../../engine/checks/address.ts";
import { handOffProblem } from "../agent/hand-off.ts";
import type { TransferConfig } from "./form.ts";
import { FAILURE_IDS, FAILURES, type Failure } from "./outcomes.ts";
import { BRIDGE, DIAL } from "./service.ts";

type At = Here<TransferConfig>;

function destinationOf(call: Call, { config }: At): Destination | undefined {
  return findDestination(call.project, config.destination);
}

function nameOf(call: Call, here: At): string {
  return destinationOf(call, here)?.name || "the destination";
}

function targetOf(call: Call, destination: Destination): string {
  return destinationTarget(destination, targetsIn(call.setup));
}

function record(call: Call, { config }: At, outcome: string): void {
  if (config.outcomeVariable) call.setVariable(config.outcomeVariable, outcome);
}

type Cancelling = { outcome: Failure; cause?: string };

function cancel(outcome: Failure, cause?: string): Move {
  return goTo("cancelling", { outcome, cause } satisfies Cancelling);
}

export function transferFailed(call: Call, here: At, { outcome, cause }: Cancelling): Move {
  record(call, here, outcome);
  const { description, reason } = FAILURES[outcome];
  return failWith(
    outcome,
    `The transfer failed: ${cause ?? `${nameOf(call, here)} ${description}.`}`,
    reason,
  );
}

function handOff(call: Call, here: At, destination: Destination): Move {
  const step = targetOf(call, destination);
  const problem = handOffProblem(call, step, destination.name);
  record(call, here, problem ? "error" : "connected");
  if (problem) return failWith("error", problem, "handoff_failed");
  call.say(here.config.announcement);
  return {
    do: "take",
    exit: "connected",
    arrival: { name: destination.name, carryOver: destination.carryOver },
  };
}

/** A number that the designer did not type is dialled only if the project allows that very number. */
function allowedAddress(call: Call, given: string): string | undefined {
  const bare = (text: string): string =>
    isSipAddress(text.trim()) ? text.trim() : text.replace(/[\s().-]/g, "");
  return call.project.settings.allowedNumbers.find((allowed) => bare(allowed) === bare(given));
}

function announce(call: Call, here: At, address: string | undefined): Move {
  if (address === undefined)
    return cancel("invalid", "that number is not among the project's allowed numbers.");
  if (!isE164(address) && !isSipAddress(address)) return cancel("invalid");
  call.say(here.config.announcement);
  return afterSpeaking("ringing", address);
}

/** Only a real network can fail to join two legs, so only a live call asks. */
function connect(call: Call, here: At): Move {
  if (call.setup.mode !== "live") return introduce(call, here);
  const question = `Is the caller joined to ${nameOf(call, here)}?`;
  const outcomes = [{ id: "joined", label: "They are joined" }];
  return wait({ type: "outside", service: BRIDGE, question, payload: {}, outcomes });
}

function introduce(call: Call, { config }: At): Move {
  if (config.mode !== "cold") call.say(config.introduction, { voiceInterrupts: false, keysInterrupt: false });
  return afterSpeaking("leaving");
}

/** A hand-off dials nothing. */
function dials({ destination }: TransferConfig, { project }: StepContext): boolean {
  return findDestination(project, destination)?.type !== "agent";
}

export const transferBehaviour: Behaviour<TransferConfig> = {
  announcing: {
    next: ["ringing", "cancelling"],
    enter(call, here) {
      const destination = destinationOf(call, here);
      if (call.leg.party === "destination") return cancel("error", "a transfer agent cannot transfer.");
      if (call.agentHasLeft) return cancel("error", "the caller has already been put through.");
      if (!destination) return cancel("invalid", "it has no destination.");
      if (destination.type === "agent") return handOff(call, here, destination);
      if (here.config.mode === "agentic" && !linkedStep(call.project, here.step, "briefing")) {
        return cancel("error", "it has no transfer agent.");
      }
      const target = targetOf(call, destination);
      if (destination.type === "variable")
        return announce(call, here, allowedAddress(call, call.render(target)));
      if (destination.type !== "model") return announce(call, here, target);
      const choices = call.project.settings.allowedNumbers;
      if (choices.length === 0) return announce(call, here, undefined);
      return wait({
        type: "extract",
        wanted: [{ name: "number", type: "text", description: call.render(target), choices }],
      });
    },
    answered: (call, here) =>
      announce(call, here, allowedAddress(call, toText(extractedValue(here.answer, "number") ?? null))),
  },

  ringing: {
    next: ["briefing", "bridging", "cancelling"],
    when: dials,
    enter(call, here) {
      const { config, data: address } = here;
      const extension = call.render(destinationOf(call, here)?.extension ?? "").replace(/[^\d*#]/g, "");
      const name = nameOf(call, here);
      const outcomes = [
        { id: "answered", label: "Answers" },
        ...FAILURE_IDS.map((id) => ({ id, label: FAILURES[id].label })),
      ];
      const payload = { name, address, extension, mode: config.mode, ringSeconds: config.ringSeconds };
      const question = `How does ${name} respond?`;
      return wait(
        { type: "outside", service: DIAL, question, payload, outcomes },
        { data: address, seconds: config.ringSeconds },
      );
    },
    answered(call, here) {
      const { config, answer, data: address } = here;
      if (answer.timedOut) return cancel("no_answer");
      if (answer.outcome !== "answered")
        return cancel(FAILURE_IDS.find((id) => id === answer.outcome) ?? "error", answer.error);
      return config.mode === "cold" ? goTo("bridging") : goTo("briefing", address);
    },
  },

  briefing: {
    next: ["bridging", "cancelling"],
    briefs: true,
    when: (config, ctx) => config.mode !== "cold" && dials(config, ctx),
    enter(call, here) {
      const { config, data: address } = here;
      const variables = {
        original_transcript: spokenTranscript(call),
        original_call_id: callId(call.context),
        transfer_destination: address as string,
        caller_number: call.variable("caller_number"),
      };
      const brief = { do: "brief", to: nameOf(call, here), variables } as const;
      if (config.mode === "warm") return { ...brief, opening: { line: config.privateMessage } };
      return { ...brief, opening: { exit: "briefing" }, seconds: config.briefingSeconds };
    },
    answered(call, here) {
      const name = nameOf(call, here);
      switch (here.answer.outcome) {
        case "transfer_bridged":
          return goTo("bridging");
        case "briefing_timeout":
          return here.config.onTimeout === "bridge"
            ? goTo("bridging")
            : cancel("declined", `${name} did not accept in time.`);
        case "destination_hangup":
          return cancel("declined", `${name} hung up.`);
        case "voicemail_reached":
          return cancel("voicemail");
        case "transfer_cancelled":
        case "agent_hangup":
          return cancel("declined");
        default:
          return cancel("error");
      }
    },
  },

  bridging: {
    next: ["leaving", "cancelling"],
    when: dials,
    enter: connect,
    answered: (call, here) =>
      here.answer.outcome === "joined" ? introduce(call, here) : cancel("error", here.answer.error),
  },

  cancelling: { enter: (call, here) => transferFailed(call, here, here.data as Cancelling) },

  leaving: {
    when: dials,
    enter(call, here) {
      record(call, here, "connected");
      endCallerLeg(call, "call_transfer", `Connected to ${nameOf(call, here)}.`);
      return finish("connected");
    },
  },
};
