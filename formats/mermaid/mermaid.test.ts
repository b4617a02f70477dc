import { expect, test } from "vitest";
import { fixed, contextOf, step, words } from "../../nodes/scripted-call.testing.ts";
import { drafted } from "../samples.testing.ts";

test("it draws steps, labelled links and subflows", async () => {
  const ctx = contextOf(
    [
      step("Run", "subflow", { flow: "f" }, { ok: "end" }, { conditions: [words("ok")] }),
      step("end", "end", { line: fixed("Bye") }),
    ],
    {
      flows: [{ id: "f", name: "Check", steps: [step("In", "start")] }],
    },
  );
  expect((await drafted(ctx, "mermaid")).text.split("\n").map((line) => line.trim())).toEqual([
    "flowchart LR",
    's1(["start"])',
    's2[["Run<br>Runs Check"]]',
    's3(["end<br>“Bye”"])',
    'subgraph f1["Check"]',
    's4(["In"])',
    "end",
    "s1 --> s2",
    's2 -->|"ok"| s3',
    's2 -.->|"Runs"| s4',
    "",
  ]);
});

test.each([
  '"]) --> x',
  "<img src=x>",
  "%%{init: {}}%%",
  "`**bold**`",
  "#quot; &amp;",
  "$$x$$ fa:fa-user",
  "direction TB",
  "1. a | b",
  "a\\nb",
])("%s stays text", async (name) => {
  const { text } = await drafted(contextOf([{ ...step("s", "branch"), name }]), "mermaid");
  const label = /s2\("(.*)"\)/.exec(text)?.[1] ?? "";
  expect(label.replace(/#\d+;/g, "")).toMatch(/^(?!.*direction )[\w =]*$/);
  expect(label.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(Number(code)))).toBe(name);
});
