import { groupBy } from "../../../utils/group-by.ts";
import { allSteps } from "../../document/lookup.ts";
import type { Problem } from "../../document/problem.ts";
import type { Entry } from "../../call/trace.ts";
import type { ProjectContext } from "../../kinds/kind.ts";
import { checkProject } from "../../checks/check-project.ts";
import { flowToSvg } from "../../diagram/svg.ts";
import { compile, type Program } from "../../machine/program.ts";
import { traceOf } from "../../run/run.ts";
import { coveragePaint, ROUTING_ONLY } from "../coverage-paint.ts";
import { explore, type ExitVerdict, type Exploration, type ExploreFinding } from "../explore.ts";
import { endOf } from "../explore/call-tree.ts";
import { groupFindings, groupImpossible, MOST_EXPANDED } from "../groups.ts";
import { markup, Markup } from "../markup.ts";
import { nameOfStep, runTests, type TestResult } from "../run-test.ts";
import { transcriptOf } from "../transcript.ts";
import { REPORT_STYLE } from "./style.ts";

/** The page can load nothing and run nothing, whatever a project holds. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
/** Keeps the page for a very large flow small enough to send. */
const MOST_EXAMPLES_OF_A_KIND = 20;
const MOST_LINES = 300;

function transcript(trace: readonly Entry[]): Markup {
  const all = transcriptOf(trace);
  const leftOut = all.length - MOST_LINES;
  const lines = (leftOut > 0 ? all.toSpliced(MOST_LINES / 2, leftOut) : all).map(
    ({ type, text, speaker, private: aside }) =>
      markup`<li class="${type}${aside && " private"}">${speaker && markup`<small>${speaker}${aside && " (the caller is on hold)"}</small>`}${text}</li>`,
  );
  if (leftOut > 0)
    lines.splice(MOST_LINES / 2, 0, markup`<li class="event">Lines left out here: ${leftOut}.</li>`);
  return markup`<ol class="call">${lines}</ol>`;
}

function section(id: string, title: string, items: readonly Markup[], none: string, lead?: Markup): Markup {
  const body =
    items.length > 0
      ? markup`<ul class="card">${items.map((item) => markup`<li>${item}</li>`)}</ul>`
      : markup`<p class="soft">${none}</p>`;
  return markup`<section id="${id}"><h2>${title}</h2>${lead}${body}</section>\n`;
}

const tag = (tone: string, text: string): Markup => markup`<span class="tag ${tone}">${text}</span>`;

function group(title: Markup, items: readonly Markup[]): Markup {
  return markup`<details${items.length <= MOST_EXPANDED && new Markup(" open")}><summary>${title} <span class="soft">(${items.length})</span></summary><ul class="group">${items.map((item) => markup`<li>${item}</li>`)}</ul></details>`;
}

function diagrams(ctx: ProjectContext, exploration: Exploration): Markup {
  const paint = coveragePaint(
    allSteps(ctx.project).map(({ id }) => id),
    exploration,
  );
  const figures = ctx.project.flows.map(
    (flow) => markup`<figure>
<figcaption><b>${flow.name || "Main flow"}</b><label><input type="checkbox"> Actual size</label></figcaption>
<div class="picture" tabindex="0">${new Markup(flowToSvg(ctx, flow, paint))}</div></figure>`,
  );
  return markup`<section id="diagram"><h2>Diagram</h2><p class="soft">Coloured by coverage: green exits were taken by a call, red ones are impossible and amber ones are undecided.</p>${figures}</section>\n`;
}

function coverage(ctx: ProjectContext, { counts, exits }: Exploration): Markup {
  const statuses = ["covered", "impossible", "undecided"] as const;
  const lead = markup`<div class="bar">${statuses.map((status) => counts[status] > 0 && markup`<i class="${status}" style="flex:${counts[status]}"></i>`)}</div>
<p>Exits: ${counts.total} in all; ${counts.covered} taken by a call that ran, ${counts.impossible} impossible, ${counts.undecided} undecided.</p>`;
  const named = ({ step, label }: ExitVerdict): Markup => markup`<b>${nameOfStep(ctx, step)}</b> → ${label}`;
  const undecided = exits.filter(({ status }) => status === "undecided").map(named);
  const unsure = markup`${tag("undecided", "undecided")}No call was found that takes it, and no proof that none can.`;
  const items = [
    ...(undecided.length > 0 ? [group(unsure, undecided)] : []),
    ...groupImpossible(exits).map(({ title, items: alike }) =>
      group(markup`${tag("impossible", "impossible")}${title}`, alike.map(named)),
    ),
  ];
  return section("coverage", "Coverage", items, "", lead);
}

function testItem({ name, passed, failures, trace }: TestResult): Markup {
  const verdict = tag(passed ? "good" : "bad", passed ? "passed" : "failed");
  const reasons = failures.map(({ message }) => markup`<p class="bad">${message}</p>`);
  return markup`<details${!passed && new Markup(" open")}><summary>${verdict}${name}</summary>${reasons}${transcript(trace)}</details>`;
}

function findings(program: Program, exploration: Exploration): Markup {
  const item = ({ message, example }: ExploreFinding, index: number): Markup =>
    markup`<p>${message}</p>${index < MOST_EXAMPLES_OF_A_KIND && markup`<details><summary class="soft">A call that shows it</summary>${transcript(traceOf(endOf(program, example)))}</details>`}`;
  const items = groupFindings(exploration.findings).map(({ title, items: alike }) =>
    group(markup`<b>${title}</b>`, alike.map(item)),
  );
  return section("findings", "Findings", items, "No explored call ran into trouble.");
}

function problemList(problems: readonly Problem[]): Markup {
  const byCode = groupBy(problems, ({ severity, code }) => `${severity} ${code}`);
  const items = [...byCode.values()].map((alike) => {
    const [first, ...others] = alike.map(
      ({ severity, message }) => markup`${tag(severity, severity)}${message}`,
    );
    return markup`${first}${others.length > 0 && group(markup`More like it`, others)}`;
  });
  return section("problems", "Problems", items, "The checks found none.");
}

function comments(ctx: ProjectContext): Markup {
  const items = ctx.project.comments.map(({ step, text, author, writtenAt, resolved }) => {
    const byline = [author, writtenAt?.slice(0, 10)].filter(Boolean).join(", ");
    return markup`${resolved === true && tag("good", "resolved")}<b>${nameOfStep(ctx, step) ?? "A deleted step"}</b> <span class="soft">${byline}</span><p class="comment">${text}</p>`;
  });
  return section("comments", "Comments", items, "Nobody has commented.");
}

function hasExploredTests({ project }: ProjectContext): boolean {
  return project.tests.some((test) => test.explored);
}

/** Explores, computing covering calls only if the page will show them. */
export function exploreForReport(ctx: ProjectContext): Exploration {
  return explore(ctx, { showsCalls: !hasExploredTests(ctx) });
}

/** The review as one self-contained HTML page. */
export function reviewReport(
  ctx: ProjectContext,
  exploration: Exploration,
  problems: readonly Problem[] = checkProject(ctx),
): string {
  const { project } = ctx;
  const program = compile(ctx);
  const results = runTests(program);
  const { counts, shown } = exploration;
  const explored = hasExploredTests(ctx) ? [] : shown.calls;
  const title = project.name || "Untitled flow";
  const figures = [
    ["diagram", allSteps(project).length, "Steps"],
    ["problems", problems.length, "Problems"],
    ["coverage", `${counts.covered} of ${counts.total - counts.impossible}`, "Possible exits covered"],
    ["findings", exploration.findings.length, "Findings"],
    ["tests", `${results.filter(({ passed }) => passed).length} of ${results.length}`, "Test calls passed"],
  ] as const;
  const more = shown.isPartial
    ? markup`<p class="soft">These are the first ${explored.length}. It takes more to cover every exit.</p>`
    : undefined;
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}: review</title><style>${new Markup(REPORT_STYLE)}</style></head>
<body><header><p class="kicker">Callboard review</p><h1>${title}</h1>${project.description && markup`<p>${project.description}</p>`}
<nav class="figures" aria-label="Summary">${figures.map(([id, figure, label]) => markup`<a href="#${id}"><b>${figure}</b>${label}</a>`)}</nav>
<p class="soft">${ROUTING_ONLY} Words in [brackets] stand for what a model or a caller would say.</p></header>
<main>${[
    diagrams(ctx, exploration),
    problemList(problems),
    findings(program, exploration),
    coverage(ctx, exploration),
    comments(ctx),
    section("tests", "Test calls", results.map(testItem), "The project has none saved."),
    explored.length > 0 &&
      section(
        "explored",
        "Explored calls",
        explored.map(
          ({ name, run }) =>
            markup`<details><summary>${name}</summary>${transcript(traceOf(endOf(program, run)))}</details>`,
        ),
        "",
        more,
      ),
  ]}</main></body></html>\n`.text;
}
