import { overlaps } from "../../../git/diff.ts";
import type { Definition, Outline } from "../../../languages/language.ts";
import { outlinesOf } from "../../../languages/outlines.ts";
import { roleOf } from "../../../languages/roles.ts";
import { MAX_FILE_BYTES, type QualityCheck, qualityFinding, shortName } from "./check.ts";

const MEASURES = [
  {
    name: "complexity",
    of: (definition: Definition): number => definition.complexity,
    limit: 15,
    /** Growth below this is the ordinary cost of a fix. */
    step: 3,
    title: (name: string, value: number): string => `${name} has a cyclomatic complexity of ${value}`,
    fix: "Return early, or move a group of its branches into a function with a name.",
  },
  {
    name: "long-function",
    of: (definition: Definition): number => definition.end - definition.bodyStart + 1,
    limit: 120,
    step: 25,
    title: (name: string, value: number): string => `${name} is ${value} lines long`,
    fix: "Split it into steps, each a function with a name.",
  },
];

const functionsOf = (outline: Outline | undefined): Definition[] =>
  outline?.definitions.filter(({ kind }) => kind !== "class") ?? [];

/** Functions that the change took past a limit, or clearly further past it. One that moved or was renamed is not new. */
export const checkComplexity: QualityCheck = async (context, all) => {
  const { base, head } = context.workspace;
  const files = all.filter(({ path, after }) => roleOf(path) === "code" && (after?.size ?? 0) <= MAX_FILE_BYTES);
  const [before, after] = await Promise.all([
    outlinesOf(
      context,
      base,
      files.flatMap((file) => file.before?.path ?? []),
    ),
    outlinesOf(
      context,
      head,
      files.flatMap((file) => file.after?.path ?? []),
    ),
  ]);
  const gone = files.flatMap((file) => {
    const kept = new Set(functionsOf(after.get(file.path)).map(({ name }) => name));
    return functionsOf(before.get(file.before?.path ?? "")).filter(({ name }) => !kept.has(name));
  });

  const excesses = files.flatMap((file) => {
    const touched = functionsOf(after.get(file.path)).filter(({ start, end }) => overlaps(file.added, start, end));
    return touched.flatMap((now) => {
      if (MEASURES.every(({ of, limit }) => of(now) <= limit)) return [];
      const namesakes = functionsOf(before.get(file.before?.path ?? "")).filter(({ name }) => name === now.name);
      const moved = (old: Definition): boolean =>
        shortName(old) === shortName(now) || old.complexity === now.complexity;
      const earlier = namesakes.length > 0 ? namesakes : gone.filter(moved);
      return MEASURES.map((measure) => ({
        measure,
        value: measure.of(now),
        was: Math.max(0, ...earlier.map(measure.of)),
      }))
        .filter(({ measure, value, was }) => value > measure.limit && value - was >= measure.step)
        .slice(0, 1)
        .map((excess) => ({ ...excess, path: file.path, definition: now }));
    });
  });
  return excesses
    .sort((a, b) => b.value - a.value)
    .map(({ measure, value, was, path, definition }) =>
      qualityFinding(measure.name, {
        category: "complexity",
        file: path,
        line_start: definition.start,
        line_end: Math.max(definition.start, definition.bodyStart - 1),
        title: measure.title(definition.name, value),
        explanation: `${was > 0 ? `It was ${was}. ` : ""}Over ${measure.limit}, a function is hard to follow and to test.`,
        fix_suggestion: measure.fix,
        identity: definition.name,
      }),
    );
};
