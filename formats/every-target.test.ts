import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { checkProject } from "../engine/checks/check-project.ts";
import { withValueAt } from "../utils/json.ts";
import { mainFlow } from "../engine/document/lookup.ts";
import { startOf } from "../engine/kinds/traits.ts";
import { catalog } from "../nodes/index.ts";
import { fixed, contextOf, step, words, type StepDraft } from "../nodes/scripted-call.testing.ts";
import { ODD, pathsIn } from "./damage.testing.ts";
import { EXPORT_TARGETS, exportProject } from "./export.ts";
import { openFile } from "./open.ts";
import { randomTree } from "./random-flows.testing.ts";
import {
  drafted,
  endingsOf,
  EXAMPLES,
  FIXTURES,
  PUBLISHED,
  contextAt,
  contextFrom,
} from "./samples.testing.ts";

const RUNTIMES = ["elevenlabs", "vapi", "pipecat"] as const;
const errorsOf = (ctx: Parameters<typeof checkProject>[0]) =>
  checkProject(ctx)
    .filter(({ severity }) => severity === "error")
    .map(({ message }) => message);

async function exportsEverywhere(path: string) {
  const ctx = await contextAt(path);
  if (!path.includes("/retell/")) expect(errorsOf(ctx)).toEqual([]);
  for (const { id } of EXPORT_TARGETS) {
    const { files, report } = await exportProject(ctx, id, { draft: true });
    expect(files[0]?.text).toBeTruthy();
    expect(report.filter(({ fidelity, note }) => fidelity !== "exact" && note === "")).toEqual([]);
  }
}

test.each([...FIXTURES, ...EXAMPLES])(
  "%s opens with no error and exports to every target",
  exportsEverywhere,
  30_000,
);

describe.skipIf(PUBLISHED.length === 0)(
  "published flows (skipped unless they are beside the checkout)",
  () => {
    test.each(PUBLISHED)("%s opens and exports to every target", exportsEverywhere, 60_000);
  },
);

describe("nothing is lost silently", () => {
  const withAgent = (more: object, ...rest: StepDraft[]) =>
    contextOf([
      step(
        "agent",
        "agent",
        { greeting: fixed("Hi") },
        { on: "next", silence: "next" },
        { conditions: [words("on")], ...more },
      ),
      ...rest,
    ]);

  test.each([...RUNTIMES, "mermaid"] as const)(
    "%s: a step of an unknown kind blocks the export",
    async (target) => {
      const ctx = withAgent({}, step("next", "teleport"));
      expect((await drafted(ctx, target)).fidelity.next).toBe("unsupported");
      expect((await exportProject(ctx, target)).files).toEqual([]);
    },
  );

  test.each(RUNTIMES)("%s: a Silence link, and a tool of an unknown kind, are reported", async (target) => {
    const bye = step("next", "end", { line: fixed("Bye") });
    expect((await drafted(withAgent({}, bye), target)).fidelity.agent).toBe("approximated");
    expect(
      (await drafted(withAgent({ tools: [{ id: "t", kind: "teleport" }] }, bye), target)).fidelity.agent,
    ).toBe("unsupported");
  });

  test.each(RUNTIMES)("%s: the hand-off cap is reported only past three", async (target) => {
    const ids = ["a", "b", "c", "d", "e"];
    const agents = ids.map((id, at) =>
      step(
        id,
        "agent",
        { carryOver: "everything", greeting: fixed(id) },
        at < 4 ? { on: ids[at + 1]! } : {},
        { conditions: [words("on")] },
      ),
    );
    const { report } = await drafted(contextOf(agents), target);
    expect(report.filter(({ note }) => note.includes("3 hand-offs")).map((line) => line.step)).toEqual(["e"]);
  });
});

describe("test destinations", () => {
  const LIVE = "+12125550142";
  const dialling = (test: string) =>
    contextOf([step("transfer", "transfer", { destination: "desk" })], {
      destinations: [{ id: "desk", name: "Desk", live: LIVE, test }],
    });

  test.each(EXPORT_TARGETS.map(({ id }) => id))(
    "%s never holds the live number unannounced",
    async (target) => {
      const { files } = await exportProject(dialling("+12125550199"), target, {
        numbers: "test",
        draft: true,
      });
      expect(files.map(({ text }) => text).join()).not.toContain(LIVE.slice(1));
      const untested = await exportProject(dialling(""), target, { numbers: "test" });
      expect([untested.files, untested.blocked[0]]).toEqual([
        [],
        expect.stringContaining("Desk has no test value"),
      ]);
      const draft = await exportProject(dialling(""), target, { numbers: "test", draft: true });
      expect(draft.instructions[0]).toContain("Desk has no test value");
    },
  );

  test("a number in an import's passthrough blocks it too", async () => {
    const ctx = await contextFrom(
      JSON.stringify({ firstMessage: "Hi", forwardingPhoneNumber: LIVE, model: { provider: "openai" } }),
    );
    expect((await exportProject(ctx, "vapi", { numbers: "test" })).blocked).toEqual([
      expect.stringContaining(LIVE),
    ]);
  });
});

describe("calls end the same way after export and import", () => {
  async function expectSameEndings(ctx: ReturnType<typeof contextOf>, target: (typeof RUNTIMES)[number]) {
    const { text, report } = await drafted(ctx, target);
    // Start carries the project's timers, which have no part in routing.
    expect(
      report.filter((line) => line.step !== "start" && !["exact", "rewritten"].includes(line.fidelity)),
    ).toEqual([]);
    const endings = endingsOf(ctx);
    expect(endings.length).toBeGreaterThan(0);
    expect(endingsOf(await contextFrom(text))).toEqual(endings);
  }

  test.each(["elevenlabs", "pipecat"] as const)(
    "%s, on random flows",
    async (target) => {
      const choices = fc.array(fc.nat(59), { minLength: 20, maxLength: 20 });
      await fc.assert(
        fc.asyncProperty(choices, (picked) =>
          expectSameEndings(randomTree(picked, target === "elevenlabs"), target),
        ),
        { seed: 6, numRuns: 25 },
      );
    },
    60_000,
  );

  test("on every sample whose routing a runtime keeps", async () => {
    let compared = 0;
    for (const path of [...FIXTURES, ...EXAMPLES, ...PUBLISHED]) {
      const ctx = await contextAt(path);
      const start = startOf(ctx, mainFlow(ctx.project))?.id;
      for (const target of RUNTIMES) {
        const { text, report } = await drafted(ctx, target);
        if (report.some((line) => line.step !== start && !["exact", "rewritten"].includes(line.fidelity)))
          continue;
        expect(endingsOf(await contextFrom(text)), `${path} to ${target}`).toEqual(endingsOf(ctx));
        compared++;
      }
    }
    expect(compared).toBeGreaterThanOrEqual(3);
  }, 120_000);

  test("vapi, on hand-offs and transfers", async () => {
    const dial = (id: string) => step(`to-${id}`, "transfer", { destination: id }, { failed: "end" });
    const ctx = contextOf(
      [
        step(
          "front",
          "agent",
          { greeting: fixed("Hi") },
          { on: "back", dial: "to-a" },
          { conditions: [words("on"), words("dial")] },
        ),
        step(
          "back",
          "agent",
          { greeting: fixed("Hello"), carryOver: "nothing" },
          { dial: "to-b" },
          { conditions: [words("dial")] },
        ),
        dial("a"),
        dial("b"),
        step("end", "end"),
      ],
      {
        destinations: ["+12125550142", "+12125550143"].map((live, at) => ({
          id: "ab"[at]!,
          name: live,
          live,
        })),
      },
    );
    await expectSameEndings(ctx, "vapi");
  });
});

describe("a damaged file gives a project or a clear message", () => {
  const junk = fc.constantFrom(...ODD);

  test.each(FIXTURES)(
    "%s",
    async (path) => {
      const file = parse(readFileSync(path, "utf8"));
      const changes = fc.array(fc.tuple(fc.constantFrom(...pathsIn(file)), junk), {
        minLength: 1,
        maxLength: 3,
      });
      const property = fc.asyncProperty(changes, async (made) => {
        const damaged = made.reduce((value, [where, what]) => withValueAt(value, where, what), file);
        const opened = await openFile(JSON.stringify(damaged), "flow.json");
        if (!opened.ok) {
          expect(opened.message).toMatch(/damaged|not a call flow|initial_node|ambiguous/);
          return;
        }
        for (const target of [...RUNTIMES, "mermaid"] as const)
          expect((await drafted({ project: opened.value.project, catalog }, target)).text).not.toBe("");
      });
      await fc.assert(property, { seed: 6, numRuns: 150 });
    },
    60_000,
  );
});
