import type { CallState } from "../../engine/call/state.ts";
import type { Program } from "../../engine/machine/program.ts";
import type { Branch } from "./store.ts";

/** For a component that shows a call in one state. */
export interface CallProps {
  program: Program;
  state: CallState;
}

/** For a component that shows a branch up to the snapshot at index `at`. */
export interface BranchProps {
  branch: Branch;
  at: number;
}
