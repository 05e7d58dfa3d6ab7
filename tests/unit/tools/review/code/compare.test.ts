import { describe, expect, it } from "vitest";
import type { Hit } from "../../../../../src/analysis/engine/hits.ts";
import { FRESH, hazards } from "../../../../../src/analysis/engine/taint.ts";
import { introducedHits } from "../../../../../src/tools/review/code/compare.ts";

/** A column, saved in form.py, that reaches a command in job.py. */
const stored = (column: string, live = FRESH): Hit => ({
  rule: { weakness: "command-injection", fix: "" },
  file: "job.py",
  line: 9,
  end: 9,
  within: "run",
  name: "os.system",
  spelled: "os.system",
  skeleton: "system",
  entry: { path: "job.py", name: "run" },
  root: "job.py",
  conditional: false,
  input: {
    id: `task.${column}`,
    live,
    kind: "stored",
    slot: { key: "database:task", path: column },
    steps: [{ file: "form.py", line: 4, note: "comes from the request" }],
  },
});
const doubted = stored("name", FRESH & ~hazards("traced"));

describe("one more stored value at a sink", () => {
  it.each<[string, Hit[], string, number]>([
    ["is not new if the change touches none of its steps", [stored("name")], "other.py", 0],
    ["is new if the change writes one of its steps", [stored("name")], "form.py", 1],
    ["is new if it is more severe than the old ones", [doubted], "other.py", 1],
    ["is new if there were none", [], "other.py", 1],
  ])("%s", (_, base, edited, count) => {
    const head = [...base, stored("name.first")];
    expect(
      introducedHits(
        base,
        head,
        new Map(),
        ({ file }) => file === edited,
        () => true,
      ).size,
    ).toBe(count);
  });
});

describe("one more input at a sink that was as open before", () => {
  const direct = (id: string): Hit => {
    const hit = stored(id);
    return { ...hit, input: { ...hit.input!, kind: "remote", slot: undefined } };
  };
  it.each([
    ["form.py", 1],
    ["other.py", 0],
  ])("after lines are deleted from %s, gives %i new flows", (edited, count) => {
    const [base, head] = [[direct("a")], [direct("a"), direct("b")]];
    expect(
      introducedHits(
        base,
        head,
        new Map(),
        () => false,
        (path) => path === edited,
      ).size,
    ).toBe(count);
  });
});
