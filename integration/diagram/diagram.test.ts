import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fixed, rule, contextOf, step } from "../../nodes/scripted-call.testing.ts";
import { catalog } from "../../nodes/index.ts";
import { withValueAt } from "../../utils/json.ts";
import { loadProject } from "../../engine/document/load.ts";
import { findStep, mainFlow } from "../../engine/document/lookup.ts";
import { updateStep } from "../../engine/edits/steps.ts";
import { moveSteps } from "../../engine/diagram/move-steps.ts";
import { align, distribute } from "../../engine/diagram/align.ts";
import { cardOf } from "../../engine/diagram/card.ts";
import { drawFlow } from "../../engine/diagram/diagram.ts";
import { boxBetween, grow, overlaps } from "../../engine/diagram/geometry.ts";
import { darkPictureStyle } from "../../engine/diagram/inks.ts";
import { layOutGraph } from "../../engine/diagram/layers.ts";
import { layoutGraph } from "../../engine/diagram/layout-graph.ts";
import { layOut } from "../../engine/diagram/layout.ts";
import { hasOverlaps, placeUnplaced, pushAside, separate, SPACING } from "../../engine/diagram/placement.ts";
import { flowToSvg } from "../../engine/diagram/svg.ts";
import { wrapText } from "../../engine/diagram/text.ts";
import { notesByCard, shareRoom, withRoomForNotes } from "../../engine/diagram/tidy-notes.ts";
import { everyKind } from "../samples.ts";

const draw = (ctx) => drawFlow(ctx, mainFlow(ctx.project));
const moved = (ctx, moves) => ({ ...ctx, project: moveSteps(ctx.project, new Map(moves)) });
const tidied = (ctx) => moved(ctx, layOut(ctx, mainFlow(ctx.project)));

/** Step `i` has a rule for each of `targets[i]`. */
function branches(targets) {
  return contextOf(
    targets.map((next, index) =>
      step(
        `s${index}`,
        "branch",
        {},
        Object.fromEntries(next.map((to, at) => [`c${at}`, `s${to % targets.length}`])),
        {
          conditions: next.map((_, at) => rule(`c${at}`, "true")),
        },
      ),
    ),
  );
}
const anyFlow = fc
  .array(fc.array(fc.nat(59), { maxLength: 4 }), { minLength: 8, maxLength: 60, size: "max" })
  .map(branches);

function linksThroughCards({ geometry }) {
  return geometry.links.filter((link) => {
    const { points } = geometry.routeOf(link);
    return points
      .slice(1)
      .some((point, index) =>
        geometry.spots.all.some((spot) => overlaps(grow(spot, -1), boxBetween(points[index], point))),
      );
  });
}

describe("tidying up", () => {
  test("leaves no card on another and no link through a card, whatever the flow", () => {
    fc.assert(
      fc.property(anyFlow, (ctx) => {
        const diagram = draw(tidied(ctx));
        expect(diagram.geometry.spots.all).toHaveLength(diagram.cards.size);
        expect(hasOverlaps(diagram)).toBe(false);
        expect(linksThroughCards(diagram)).toEqual([]);
      }),
      { seed: 12, numRuns: 60 },
    );
  }, 60_000);

  test("reads in the order of the call: only a loop goes back, and exits keep their order", () => {
    const { geometry } = draw(tidied(branches([[1, 2, 3], [3], [4], [4, 0], []])));
    expect(
      geometry.links
        .filter(({ from, to }) => to.x < from.x)
        .map(({ step: from, target }) => `${from} ${target}`),
    ).toEqual(["s3 s0"]);
    expect(geometry.spotOf("s1").y).toBe(geometry.spotOf("s0").y);
    expect(geometry.spotOf("s2").y).toBeGreaterThan(geometry.spotOf("s1").y);
  });

  test("branches that meet again carry on along the first one's row", () => {
    const { geometry } = draw(tidied(branches([[1, 2], [3], [3], []])));
    expect(geometry.spotOf("s3").y).toBe(geometry.spotOf("s1").y);
  });

  test("keeps a note above the card that it was next to, clear of every card", () => {
    const ctx = tidied(branches([[1, 2], [3], [3], []]));
    const before = draw(ctx);
    const { x, y, height } = before.geometry.spotOf("s2");
    const note = { id: "n", x, y: y + height + 10, width: 500, height: 300 };
    const notes = notesByCard(before, [note]);
    const moves = shareRoom(layOutGraph(withRoomForNotes(layoutGraph(before), notes), SPACING), notes);
    const after = draw(moved(ctx, moves.steps));
    const placed = { ...note, ...moves.notes.get("n") };
    expect(after.geometry.spots.within(placed)).toEqual([]);
    expect([...notesByCard(after, [placed]).keys()]).toEqual(["s2"]);
  });

  test("copes with a flow 10,000 steps deep", () => {
    const ctx = branches(Array.from({ length: 10_000 }, (_, index) => [index + 1]));
    expect(layOut(ctx, mainFlow(ctx.project)).get("s9999")).toEqual({ x: 10_000 * 352, y: 0 });
  }, 60_000);
});

describe("links", () => {
  test("go around cards that were placed by hand", () => {
    const scatter = fc.array(fc.record({ x: fc.nat(90), y: fc.nat(70) }), { minLength: 61, maxLength: 61 });
    fc.assert(
      fc.property(anyFlow, scatter, (ctx, offsets) => {
        const places = mainFlow(ctx.project).steps.map(({ id }, index) => [
          id,
          {
            x: (index % 7) * 380 + offsets[index].x + (Math.floor(index / 7) % 2) * 150,
            y: Math.floor(index / 7) * 340 + offsets[index].y,
          },
        ]);
        expect(linksThroughCards(draw(moved(ctx, places)))).toEqual([]);
      }),
      { seed: 3, numRuns: 40, endOnFailure: true },
    );
  }, 60_000);

  test("are found in an area that holds neither end", () => {
    const { geometry } = draw(
      moved(branches([[1], []]), [
        ["s0", { x: 0, y: 0 }],
        ["s1", { x: 20_000, y: 0 }],
      ]),
    );
    expect(geometry.linksAcross({ x: 9000, y: -400, width: 800, height: 800 })).toMatchObject([
      { step: "s0", target: "s1" },
    ]);
    expect(geometry.linksAcross({ x: 9000, y: 500, width: 800, height: 800 })).toEqual([]);
  });
});

describe("cards", () => {
  test("show a collapsed exit only when it is linked or asked for", () => {
    const ctx = contextOf([step("a", "agent"), step("b", "agent", {}, { silence: "a" })]);
    const rows = (id, expanded) =>
      cardOf(ctx, findStep(ctx.project, id), expanded).rows.map(({ exit }) => exit.id);
    expect(rows("a")).toEqual(["otherwise"]);
    expect(rows("a", true)).toEqual(["otherwise", "silence"]);
    expect(rows("b")).toEqual(["otherwise", "silence"]);
  });

  test.each(["every-kind", ...readdirSync("public/examples")])(
    "of %s show all that the whole project gives them",
    (name) => {
      const project =
        name === "every-kind"
          ? everyKind()
          : loadProject(JSON.parse(readFileSync(`public/examples/${name}`, "utf8"))).value;
      const ctx = { project, catalog };
      for (const flow of project.flows)
        expect([...drawFlow(ctx, flow).cards.values()]).toEqual(flow.steps.map((each) => cardOf(ctx, each)));
    },
  );

  test("follow a change to the settings", () => {
    const ctx = contextOf([step("h", "opening-hours")]);
    const zoneOn = (project) => JSON.stringify(draw({ ...ctx, project }).cards.get("h").summary);
    expect(zoneOn(ctx.project)).toContain("UTC");
    expect(zoneOn(withValueAt(ctx.project, ["settings", "timezone"], "Asia/Tokyo"))).toContain("Asia/Tokyo");
  });

  test("an edit that moves nothing keeps the routes and every other card", () => {
    const ctx = tidied(branches([[1], [0]]));
    const previous = draw(ctx);
    const project = updateStep(ctx.project, "s0", (before) => ({ ...before, name: "New name" }));
    const next = draw({ ...ctx, project });
    expect(next.cards.get("s0").name).toBe("New name");
    expect(next.cards.get("s1")).toBe(previous.cards.get("s1"));
    expect(next.geometry).toBe(previous.geometry);
  });

  test("follow an agent's new name, and keep their routes", () => {
    const tools = [{ id: "go", kind: "transfer-to-agent", config: { destinations: ["d"] } }];
    const ctx = tidied(
      contextOf(
        [
          step("a", "agent", {}, {}, { tools }),
          step("t", "transfer", { destination: "d" }),
          step("b", "agent"),
        ],
        {
          destinations: [{ id: "d", name: "", type: "agent", live: "b" }],
        },
      ),
    );
    const previous = draw(ctx);
    const renamed = {
      ...ctx,
      project: updateStep(ctx.project, "b", (before) => ({ ...before, name: "Bea" })),
    };
    const cardsOf = (diagram) => [...diagram.cards.values()];
    const next = draw(renamed);
    expect(cardsOf(next)).toEqual(cardsOf(draw({ ...renamed, project: structuredClone(renamed.project) })));
    expect(JSON.stringify(next.cards.get("t").summary)).toContain("Bea");
    expect(next.geometry).toBe(previous.geometry);
  });

  test("follow a change to the destination that they name, and keep their routes", () => {
    const ctx = tidied(
      contextOf([step("t", "transfer", { destination: "d" })], {
        destinations: [{ id: "d", name: "Billing" }],
      }),
    );
    const project = { ...ctx.project, destinations: [{ ...ctx.project.destinations[0], name: "Sales" }] };
    const previous = draw(ctx);
    const next = draw({ ...ctx, project });
    expect(JSON.stringify(next.cards.get("t").summary)).toContain("Sales");
    expect(next.geometry).toBe(previous.geometry);
  });

  test("text wraps at spaces, and is cut between whole characters", () => {
    expect(wrapText("one two three four five six", 60, 12, 2)).toEqual([
      "one two",
      expect.stringMatching(/^three f\w*…$/),
    ]);
    expect(wrapText("😀".repeat(20), 60, 12, 1)).toEqual(["😀😀😀…"]);
  });
});

describe("placing", () => {
  const chain = branches([[1], [2], [], []]);

  test("a step with no position goes after the one that leads to it, or below the flow", () => {
    const ctx = moved(chain, [
      ["start", { x: 0, y: 0 }],
      ["s0", { x: 400, y: 0 }],
      ["s2", { x: 752, y: 0 }],
    ]);
    const places = placeUnplaced(draw(ctx));
    expect([...places.keys()]).toEqual(["s1", "s3"]);
    expect(places.get("s1").x).toBe(752);
    expect(hasOverlaps(draw(moved(ctx, places)))).toBe(false);
  });

  test("overlapping cards are parted, and the others stay", () => {
    const ctx = moved(chain, [
      ["start", { x: -900, y: 0 }],
      ...[0, 1, 2, 3].map((index) => [`s${index}`, { x: index * 30, y: index * 10 }]),
    ]);
    const moves = separate(draw(ctx));
    expect([...moves.keys()]).toEqual(["s1", "s2", "s3"]);
    expect(hasOverlaps(draw(moved(ctx, moves)))).toBe(false);
  });

  test("a card that has grown pushes down the column below it", () => {
    const ctx = moved(chain, [
      ["s0", { x: 0, y: 0 }],
      ["s1", { x: 0, y: 60 }],
      ["s2", { x: 0, y: 200 }],
      ["s3", { x: 0, y: 900 }],
    ]);
    const moves = pushAside(draw(ctx), draw(ctx).geometry.spotOf("s0"));
    expect([...moves.keys()]).toEqual(["s1", "s2"]);
    expect(hasOverlaps(draw(moved(ctx, moves)))).toBe(false);
  });

  test("aligning and spacing", () => {
    const spots = [
      [0, 0, 100],
      [300, 150, 50],
      [90, 500, 100],
    ].map(([x, y, height], id) => ({ id, x, y, width: 248, height }));
    expect([...align(spots, "y", 1).values()].map(({ y }) => y)).toEqual([500, 550, 500]);
    expect([...distribute(spots, "y").values()]).toEqual([
      { x: 0, y: 0 },
      { x: 300, y: 275 },
      { x: 90, y: 500 },
    ]);
  });
});

describe("the picture", () => {
  const ctx = contextOf([{ ...step("say", "say", { line: fixed("<script>&\u0000") }), name: '"><b>' }]);

  test("holds every step, placed or not, and users' text stays text", () => {
    const svg = flowToSvg(ctx, mainFlow(ctx.project));
    expect(svg.match(/data-step="\w+"/g)).toEqual(['data-step="start"', 'data-step="say"']);
    expect(svg).toContain("&lt;script&gt;&amp;");
    expect(svg).not.toMatch(/<script|<b>|\p{Cc}/u);
  });

  test("has a dark counterpart for each of its colours", () => {
    const colours = flowToSvg(ctx, mainFlow(ctx.project)).match(/(fill|stroke)="#\w+"/g);
    expect(colours.length).toBeGreaterThan(10);
    for (const colour of colours) expect(darkPictureStyle()).toContain(`[${colour}]`);
  });

  test("shows paint", () => {
    const paint = {
      steps: new Map([["say", "impossible"]]),
      exits: new Map(),
      badges: new Map([["say", "2 comments"]]),
    };
    expect(flowToSvg(ctx, mainFlow(ctx.project), paint)).toMatch(
      /stroke="#c0262d" stroke-width="2.5".*2 comments/,
    );
  });
});
