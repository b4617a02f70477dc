import { expect, test } from "vitest";
import { joinNotes, lackingTool } from "./report.ts";

test("the tools that a runtime lacks share one sentence", () => {
  expect(joinNotes([...["A", "B", "A", "C"].map((tool) => lackingTool("Vapi", tool)), "It waits."])).toBe(
    "Vapi has no tool like “A”, “B” or “C”. Switch them off, or choose another runtime. It waits.",
  );
});
