import { expect, test } from "vitest";
import { seeded } from "./mutate.ts";
import { SUBJECTS } from "./subjects.ts";

test.each(Object.entries(SUBJECTS))(
  "a corrupt %s gives a result or a clear error, and both occur",
  async (_, subject) => {
    const outcomes = new Set();
    for (let seed = 1; seed <= 40; seed++) {
      const pick = seeded(seed);
      outcomes.add(await subject.use(subject.make(pick), pick));
    }
    expect(outcomes).toEqual(new Set(["read", "refused"]));
  },
);
