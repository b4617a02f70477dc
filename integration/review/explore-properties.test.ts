import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compile } from "../../engine/machine/program.ts";
import { picks, randomInput, randomContext } from "../run/random-call.testing.ts";
import { advance, startCall, traceOf } from "../../engine/run/run.ts";
import { explore } from "../../engine/review/explore.ts";
import { proveImpossible } from "../../engine/review/proof/impossible.ts";
import { runTest } from "../../engine/review/run-test.ts";
import { bruteForce, smallFlow } from "./small-flows.testing.ts";
import { VariableUses } from "../../engine/review/variable-uses.ts";

const times = Number(process.env.PROPERTY_RUNS ?? 1);
const runs = (count) => ({ numRuns: count * times, endOnFailure: true, seed: times === 1 ? 1 : undefined });
const proofsOf = (ctx) => proveImpossible(ctx, new VariableUses(ctx));

describe("the explorer, on random flows", { timeout: 120_000 * times }, () => {
  it("never calls an exit impossible that brute force takes", () => {
    let proven = 0;
    fc.assert(
      fc.property(picks, (pick) => {
        const ctx = smallFlow(pick);
        const { exits } = proofsOf(ctx);
        const claims = [...exits].flatMap(([step, own]) =>
          [...own].map(([exit, { reason }]) => [`${step} ${exit}`, reason]),
        );
        const taken = bruteForce(ctx, 120);
        proven += claims.filter(([, reason]) => /rule/.test(reason)).length;
        expect(
          claims.filter(([key]) => taken.has(key)),
          JSON.stringify(ctx.project),
        ).toEqual([]);
      }),
      runs(60),
    );
    expect(proven).toBeGreaterThan(25);
  });

  it("never calls a step or an exit impossible that a random call comes to, whatever its kind", () => {
    fc.assert(
      fc.property(picks, (pick) => {
        const ctx = randomContext(pick);
        const proofs = proofsOf(ctx);
        const program = compile(ctx);
        for (const channel of ["phone", "phone", "chat"]) {
          const direction = pick(["inbound", "outbound"]);
          let state = startCall(program, {
            channel,
            direction,
            startedAt: "2026-03-03T15:00:00Z",
            mode: "test",
          });
          for (let count = 0; count < 40 && state.context.request; count++)
            state = advance(program, state, randomInput(program, state, pick));
          const wrong = traceOf(state).filter(({ type, step, exit }) =>
            type === "step" ? proofs.steps.has(step) : type === "exit" && proofs.exits.get(step)?.has(exit),
          );
          expect(wrong, JSON.stringify(ctx.project)).toEqual([]);
        }
      }),
      runs(80),
    );
  });

  it("saves calls that pass, whatever the kinds of step", () => {
    fc.assert(
      fc.property(picks, (pick) => {
        const ctx = randomContext(pick);
        const program = compile(ctx);
        const failures = explore(ctx, { makesTests: true }).tests.flatMap(
          (test) => runTest(program, test).failures,
        );
        expect(failures, JSON.stringify(ctx.project)).toEqual([]);
      }),
      runs(10),
    );
  });

  it("covers what brute force covers, by calls that pass as tests and take those exits", () => {
    const tally = { taken: 0, missed: 0 };
    fc.assert(
      fc.property(picks, (pick) => {
        const ctx = smallFlow(pick);
        const { exits, tests } = explore(ctx, { makesTests: true });
        const program = compile(ctx);
        const results = tests.map((test) => runTest(program, test));
        expect(
          results.flatMap(({ failures }) => failures),
          JSON.stringify(ctx.project),
        ).toEqual([]);
        const taken = bruteForce(ctx, 120);
        for (const { step, exit, status, test } of exits) {
          if (!taken.has(`${step} ${exit}`)) continue;
          tally.taken++;
          if (status !== "covered") tally.missed++;
          else
            expect(results[test].trace).toContainEqual(expect.objectContaining({ type: "exit", step, exit }));
        }
      }),
      runs(12),
    );
    expect(tally.missed / tally.taken).toBeLessThanOrEqual(times === 1 ? 0 : 0.005);
  });
});
