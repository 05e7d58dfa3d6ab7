import { describe, expect, it } from "vitest";
import { readLibraries } from "../../../../../src/languages/library-files.ts";
import { MODELS } from "../../../../../src/languages/models.ts";
import { testExamples, untestedIn } from "../../../../../src/tools/review/code/examples.ts";

describe.each(Object.keys(MODELS))("%s", (language) => {
  it.each([...readLibraries(language).values()])(
    "$library fires on its examples and on none of its near misses",
    async (library) => {
      const results = await testExamples(library, []);
      expect(new Set(results.map(({ fires }) => fires)).size).toBe(2);
      expect(untestedIn(library)).toEqual([]);
      for (const { rule, code, fires, found } of results) expect.soft(found, code).toEqual(fires ? [rule] : []);
    },
  );
});
