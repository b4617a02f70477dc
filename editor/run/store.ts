import { create } from "zustand";
import { counted } from "../../utils/text.ts";
import { memoizeLast } from "../../utils/weak-cache.ts";
import { answering, timed } from "../../engine/run/offline.ts";
import { compile, type Program } from "../../engine/machine/program.ts";
import type { Recording } from "../../engine/run/recording.ts";
import type { Answer, CallAction, Input, Source } from "../../engine/call/request.ts";
import type { CallSetup, CallState } from "../../engine/call/state.ts";
import { inSlices, type Work } from "./in-slices.ts";
import {
  answersWhatWasAsked,
  endOfTurn,
  firstSnapshot,
  inputsOf,
  lastOf,
  nextSnapshot,
  settled,
  type Claim,
  type Snapshot,
} from "./snapshots.ts";
import { refit } from "./refit.ts";
import { completeSetup } from "./setup.ts";
import { currentBehaviour, onProjectOpened } from "../state/document.ts";
import { setMode } from "../state/view.ts";

/** One path that a call took. Branches share their snapshots up to where they diverge. */
export interface Branch {
  program: Program;
  snapshots: readonly Snapshot[];
  /** The turn at which it diverged from another branch. Undefined for a new call. */
  partedAt?: number;
}

export interface RunState {
  /** What the reviewer has set for the next call. */
  chosen: Partial<CallSetup>;
  branches: readonly Branch[];
  /** The index of the visible branch. `at` is the index of its visible snapshot. */
  shown: number;
  at: number;
  /** A warning that the visible call differs from what was requested. */
  notice?: string;
  /** Claimed requests get no automatic answer: the claimant answers them through `give`. */
  claim?: Claim;
}

/** The call up to the visible snapshot. */
export interface CurrentCall {
  program: Program;
  setup: CallSetup;
  inputs: Input[];
  state: CallState;
}

const NO_CALL: RunState = { chosen: {}, branches: [], shown: 0, at: 0, notice: undefined };

export const useRun = create<RunState>(() => NO_CALL);

onProjectOpened(() => {
  latest++;
  useRun.setState(NO_CALL);
});

export const programOf = memoizeLast(compile);

/** Incremented for each new call or project, so that a superseded replay is discarded. */
let latest = 0;

export function shownBranch({ branches, shown }: RunState): Branch | undefined {
  return branches[shown];
}

export function shownSnapshot(run: RunState): Snapshot | undefined {
  return shownBranch(run)?.snapshots[run.at];
}

export function currentCall(): CurrentCall | undefined {
  const run = useRun.getState();
  const branch = shownBranch(run);
  if (!branch) return undefined;
  const snapshots = branch.snapshots.slice(0, run.at + 1);
  const { state } = lastOf(snapshots);
  return { program: branch.program, setup: state.context.setup, inputs: inputsOf(snapshots), state };
}

/** Earlier calls stay as branches, unless nothing was decided in them. */
function showNewCall(branch: Branch, at: number, notice?: string): void {
  const kept = useRun.getState().branches.filter(({ snapshots }) => lastOf(snapshots).turn > 0);
  useRun.setState({ branches: [...kept, branch], shown: kept.length, at, notice });
  setMode("simulate");
  followFlow();
}

/** Applies `changes` to the chosen set-up, and starts a call. */
export function playCall(changes: Partial<CallSetup> = {}): void {
  const chosen = { ...useRun.getState().chosen, ...changes };
  useRun.setState({ chosen });
  start(chosen);
}

/** Starts a call with the visible call's set-up. */
export function playAgain(): void {
  const setup = shownSnapshot(useRun.getState())?.state.context.setup;
  start({ ...setup, callerNumber: setup && (setup.callerNumber ?? "") });
}

function start(chosen: Partial<CallSetup>): void {
  latest++;
  const program = programOf(currentBehaviour());
  const { claim } = useRun.getState();
  const snapshots = settled(
    program,
    firstSnapshot(program, completeSetup(program.ctx, chosen, new Date())),
    claim,
  );
  showNewCall({ program, snapshots }, snapshots.length - 1);
}

/** Shows a recorded call at its end, or just before the input at position `atInput`. */
export function playRecording(
  recording: Pick<Recording, "setup" | "inputs">,
  { atInput }: { atInput?: number } = {},
): void {
  inSlices(replaying(recording, atInput));
}

function* replaying(
  { setup, inputs }: Pick<Recording, "setup" | "inputs">,
  atInput: number | undefined,
): Work {
  const mine = ++latest;
  const program = programOf(currentBehaviour());
  const snapshots = [firstSnapshot(program, setup)];
  for (const input of inputs) {
    snapshots.push(nextSnapshot(program, lastOf(snapshots), input));
    yield 1;
  }
  if (mine !== latest) return;
  const misfit = snapshots.some(({ input, asked }) => !answersWhatWasAsked(input, asked));
  snapshots.push(...settled(program, lastOf(snapshots), useRun.getState().claim).slice(1));
  const notice = misfit
    ? "Some answers in this recording do not fit this flow. It may belong to another project, or to an earlier version."
    : undefined;
  showNewCall({ program, snapshots }, Math.min(atInput ?? Infinity, snapshots.length - 1), notice);
}

/** Applies an input at the visible snapshot. Before the end of a branch, a different input starts a new branch. */
export function give(action: CallAction & { at?: number }, by: Source = "reviewer", intent?: Answer): void {
  const run = useRun.getState();
  const { branches, shown, at, claim } = run;
  const branch = shownBranch(run);
  const from = shownSnapshot(run);
  if (!branch || !from?.state.context.request) return;
  const { program, snapshots } = branch;
  const input = timed(program, from.state, action, by);
  const next = nextSnapshot(program, from, { ...input, at: action.at ?? input.at });
  const added = settled(program, intent ? { ...next, intent } : next, claim);
  const moved = { at: at + added.length, notice: undefined };

  const wording = JSON.stringify(inputsOf(added));
  const repeats = (other: Branch): boolean =>
    other.snapshots[at] === from &&
    JSON.stringify(inputsOf(other.snapshots.slice(at + 1, moved.at + 1))) === wording;
  const known = repeats(branch) ? shown : branches.findIndex(repeats);
  if (known >= 0) return useRun.setState({ ...moved, shown: known });

  if (at === snapshots.length - 1)
    return useRun.setState({
      ...moved,
      branches: branches.with(shown, { ...branch, snapshots: snapshots.concat(added) }),
    });
  const parted = { program, snapshots: snapshots.slice(0, at + 1).concat(added), partedAt: next.turn };
  useRun.setState({ ...moved, branches: [...branches, parted], shown: branches.length });
}

/** Answers what the call is waiting for. */
export function answer(given: Answer, by: Source = "reviewer"): void {
  const snapshot = shownSnapshot(useRun.getState());
  if (snapshot) give(answering(snapshot.state, given), by);
}

/** Replaces the words that the model wrote at this position, and keeps the rest of the call. */
export function reword(position: number, text: string): void {
  const run = useRun.getState();
  const branch = shownBranch(run);
  const edited = branch?.snapshots[position]?.input;
  if (!branch || edited?.type !== "answer") return;
  const snapshots = branch.snapshots.slice(0, position);
  for (const old of branch.snapshots.slice(position)) {
    const from = lastOf(snapshots);
    const input =
      old.input === edited ? { ...edited, answer: { text }, by: "reviewer" as const } : (old.input as Input);
    snapshots.push({
      ...nextSnapshot(branch.program, from, input, old.turn !== from.turn),
      intent: old.intent,
    });
  }
  useRun.setState({ branches: run.branches.with(run.shown, { ...branch, snapshots }) });
}

export function rewindTo(position: number): void {
  useRun.setState({ at: Math.max(0, position) });
}

export function goToTurn(turn: number): void {
  const branch = shownBranch(useRun.getState());
  if (branch) rewindTo(endOfTurn(branch.snapshots, turn));
}

export function stepBack(): void {
  const snapshot = shownSnapshot(useRun.getState());
  if (snapshot && snapshot.turn > 0) goToTurn(snapshot.turn - 1);
}

export function stepForward(): void {
  const run = useRun.getState();
  const next = shownBranch(run)?.snapshots[run.at + 1];
  if (next) goToTurn(next.turn);
}

export function showBranch(shown: number): void {
  const branch = useRun.getState().branches[shown];
  if (branch) useRun.setState({ shown, at: branch.snapshots.length - 1, notice: undefined });
  followFlow();
}

/** Starts a call if there is none, or replays the visible one on the edited flow. */
export function followFlow(): void {
  const branch = shownBranch(useRun.getState());
  if (!branch) playCall();
  else if (branch.program.ctx !== currentBehaviour()) inSlices(refitting(branch));
}

function* refitting(branch: Branch): Work {
  const program = programOf(currentBehaviour());
  const snapshots = yield* refit(program, branch.snapshots, useRun.getState().claim);
  const run = useRun.getState();
  // The call or the flow may have changed during a long replay.
  if (shownBranch(run) !== branch || program.ctx !== currentBehaviour()) {
    if (shownBranch(run)) followFlow();
    return;
  }
  const [had, kept] = [lastOf(branch.snapshots).turn, lastOf(snapshots).turn];
  const endsAlike =
    lastOf(snapshots).state.context.leg.step === lastOf(branch.snapshots).state.context.leg.step;
  const lost = kept < had ? ` Kept ${kept} of your ${counted(had, "answer")}.` : "";
  const notice =
    lost || (had > 0 && !endsAlike)
      ? `The flow has changed, and the call now goes differently.${lost}`
      : undefined;
  const at = endOfTurn(snapshots, shownSnapshot(run)?.turn ?? 0);
  useRun.setState({ branches: run.branches.with(run.shown, { ...branch, program, snapshots }), at, notice });
}

/** Reserves the requests that `claim` matches for a real model or connector. Undefined restores the samples. */
export function claimRequests(claim: Claim | undefined): void {
  useRun.setState({ claim });
}
