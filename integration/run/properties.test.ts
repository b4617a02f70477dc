import fc from "fast-check";
import { expect, test } from "vitest";
import { fixed, ScriptedCall, SETUP } from "../../nodes/scripted-call.testing.ts";
import { contextWithTools, tool } from "../../nodes/tool-call.testing.ts";
import { checkProject } from "../../engine/checks/check-project.ts";
import { stateValueOf } from "../../engine/machine/region.ts";
import { servicesIn } from "../../engine/kinds/service.ts";
import { catalog } from "../../nodes/index.ts";
import { compile } from "../../engine/machine/program.ts";
import { LISTED_NUMBERS, picks, randomInput, randomContext } from "./random-call.testing.ts";
import { replay } from "../../engine/run/recording.ts";
import { advance, isOver, nextDeadline, startCall, traceOf } from "../../engine/run/run.ts";

const RUNS = { seed: 20_270_102, numRuns: Number(process.env.FUZZ_RUNS ?? 300), endOnFailure: true };

/** Plays a random call on a random flow, and hands over every state that it passes through. */
function forRandomCalls(inspect) {
  fc.assert(
    fc.property(picks, (pick) => {
      const program = compile(randomContext(pick));
      const setup = {
        ...SETUP,
        channel: pick(["phone", "phone", "chat"]),
        direction: pick(["inbound", "outbound"]),
        mode: pick(["simulation", "live", "test", "preview"]),
      };
      const states = [startCall(program, setup)];
      const inputs = [];
      while (inputs.length < 60 && !isOver(states.at(-1))) {
        inputs.push(randomInput(program, states.at(-1), pick));
        states.push(advance(program, states.at(-1), inputs.at(-1)));
      }
      inspect({ program, setup, states, inputs });
    }),
    RUNS,
  );
}

test("a replay is identical, on a machine compiled afresh", () => {
  forRandomCalls(({ program, setup, states, inputs }) => {
    expect(JSON.stringify(replay(compile(program.ctx), { setup, inputs }))).toBe(
      JSON.stringify(states.at(-1)),
    );
  });
});

test("state survives JSON at every step, and an input never changes the state that it is given", () => {
  forRandomCalls(({ program, states, inputs }) => {
    for (const [index, input] of inputs.entries()) {
      const copy = JSON.parse(JSON.stringify(states[index]));
      expect(JSON.stringify(advance(program, copy, input))).toBe(JSON.stringify(states[index + 1]));
      expect(JSON.stringify(copy)).toBe(JSON.stringify(states[index]));
    }
  });
});

test("a call always waits for something or has ended, and no request, timer or leg outlives it", () => {
  let briefings = 0;
  forRandomCalls(({ program, states }) => {
    for (const { value, context } of states) {
      if (context.request === null) expect(value).toBe(context.ending.reason);
      else expect(value).toEqual(stateValueOf(program.plan, context));
      if (JSON.stringify(value).includes('"briefing"')) expect(context.held).not.toBeNull();
    }
    const last = advance(program, states.at(-1), { type: "time", at: 600_000 });
    expect(last.context).toMatchObject({ request: null, held: null, leg: { id: 0, frames: [], speech: [] } });
    expect(nextDeadline(program, last)).toBeUndefined();
    const ended = traceOf(last).flatMap(({ type, leg }) => (type === "ended" ? [leg] : []));
    expect(ended.toSorted((a, b) => a - b)).toEqual(
      Array.from({ length: last.context.legsOpened + 1 }, (_, leg) => leg),
    );
    briefings += last.context.legsOpened;
  });
  expect(briefings).toBeGreaterThan(10);
});

test("every request to the outside is for a service that some kind declares", () => {
  const asked = new Set();
  forRandomCalls(({ states }) => states.forEach(({ context }) => asked.add(context.request?.service)));
  asked.delete(undefined);
  expect(asked.size).toBeGreaterThan(10);
  expect(servicesIn(catalog).map(({ id }) => id)).toEqual(expect.arrayContaining([...asked]));
});

test("nothing that a model or caller says causes an unlisted number to be dialled", () => {
  let dialled = 0;
  forRandomCalls(({ states }) => {
    for (const { request } of states.map(({ context }) => context)) {
      if (request?.payload?.to) expect(request.payload.to).not.toMatch(/^\+1876/);
      if (request?.service !== "dial") continue;
      expect(LISTED_NUMBERS).toContain(request.payload.address);
      dialled++;
    }
  });
  expect(dialled).toBeGreaterThan(20);
});

test("no number from a conversation is rung or texted outside the allowed countries, or past its cap", () => {
  // Ranges for fiction where there are any. The last three share a country code with an allowed country.
  const allowed = ["+14155550132", "(415) 555-0132", "011 44 20 7946 0132", "tel:+442079460132"];
  const others = [
    "+61255500132",
    "011 61 2 5550 0132",
    "＋６１２５５５００１３２",
    "+881612345678",
    "sip:a@example.com",
    "",
    "876 555 0199",
    "+14165550132",
    "+441624756789",
  ];
  const dress = fc.constantFrom("", "", "", " ", "\u202a", " x12", ",+61255500132");
  const number = fc
    .tuple(dress, fc.constantFrom(...allowed, ...others), dress)
    .map((parts) => parts.join(""));
  const tools = [
    tool("continue-on-phone"),
    tool("extract", { variables: [{ variable: "mobile" }] }),
    tool("send-text", { message: fixed("Hi"), to: "{{mobile}}" }),
  ];
  const ctx = contextWithTools(tools, { settings: { allowedCountries: ["US", "GB"] } });
  const reached = new Set();
  fc.assert(
    fc.property(fc.array(number, { minLength: 4, maxLength: 8 }), (numbers) => {
      const call = new ScriptedCall(ctx, { channel: "chat" });
      const used = { continue_on_phone: 0, send_sms: 0 };
      for (const given of numbers) {
        call.useTool("extract_variables", { mobile: given });
        for (const name of Object.keys(used)) {
          const { request } = call.useTool(name, { phone_number: given });
          if (request.type !== "outside") continue;
          reached.add(`${name} ${request.payload.to}`);
          used[name]++;
          call.outcome(request.outcomes[0].id);
        }
        call.answer({});
      }
      expect(used.continue_on_phone).toBeLessThanOrEqual(1);
      expect(used.send_sms).toBeLessThanOrEqual(5);
    }),
    { ...RUNS, numRuns: Math.ceil(RUNS.numRuns / 5) },
  );
  expect([...reached].sort((a, b) => a.localeCompare(b))).toEqual([
    "continue_on_phone +14155550132",
    "continue_on_phone +442079460132",
    "send_sms +14155550132",
    "send_sms +442079460132",
  ]);
});

test("updates are all or nothing", () => {
  const outcomes = new Set();
  forRandomCalls(({ program, states }) => {
    const trace = traceOf(states.at(-1));
    for (const [index, entry] of trace.entries()) {
      const step = entry.type === "step" && !entry.resumed && program.plan.step(entry.step);
      if (step?.kind !== "update-state") continue;
      const rest = trace.slice(index + 1);
      const end = rest.findIndex(
        ({ type, code }) => ["step", "exit", "ended"].includes(type) || code === "dead-end",
      );
      if (end < 0) continue;
      const set = new Set(
        rest.slice(0, end).flatMap(({ type, name }) => (type === "variable" ? [name] : [])),
      );
      const all = new Set(step.config.updates.map(({ variable }) => variable));
      expect([0, all.size]).toContain(set.size);
      if (all.size > 0) outcomes.add(set.size > 0);
    }
  });
  expect(outcomes).toEqual(new Set([true, false]));
});

test("any draft can be checked, and each fix applies", () => {
  fc.assert(
    fc.property(picks, (pick) => {
      const ctx = randomContext(pick);
      for (const { message, fix } of checkProject(ctx)) {
        expect(message).not.toMatch(/undefined|\[object/);
        if (fix) expect(fix.apply(ctx.project)).not.toBe(ctx.project);
      }
    }),
    RUNS,
  );
});
