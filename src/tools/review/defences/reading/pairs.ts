import { type FileChange, overlaps } from "../../../../git/diff.ts";
import { append } from "../../../../git/folders.ts";
import { doingsOf, type Mention, type Step } from "./steps.ts";
import type { SourceFile, Unit } from "./units.ts";

/** One unit at both commits. A new one has no `was`. */
export interface Pair {
  was?: Unit;
  now: Unit;
  /** The change of the file that holds it at the head. */
  change: FileChange;
  lost: Step[];
  gained: Step[];
  newMentions: Mention[];
}

export interface Versions {
  change: FileChange;
  before?: SourceFile;
  after?: SourceFile;
}

/** A function that was renamed or moved is known by this share of its steps, and is looked for among so many. */
const MIN_LIKENESS = 0.6;
const MAX_COMPARED = 100;

/** The items of `these` that `those` have no match for. Among equal ones, those for which `isSuspect` holds are left. */
function without<Item>(
  these: Item[],
  those: Item[],
  keyOf: (item: Item) => string,
  isSuspect?: (item: Item) => boolean,
): Item[] {
  const counts = new Map<string, number>();
  for (const item of those) counts.set(keyOf(item), (counts.get(keyOf(item)) ?? 0) + 1);
  const ordered = isSuspect ? these.toSorted((a, b) => Number(isSuspect(a)) - Number(isSuspect(b))) : these;
  return ordered.filter((item) => {
    const left = counts.get(keyOf(item)) ?? 0;
    counts.set(keyOf(item), left - 1);
    return left <= 0;
  });
}

export function likeness(one: Unit, other: Unit): number {
  const [these, those] = [doingsOf(one).steps, doingsOf(other).steps];
  const shared = these.length - without(these, those, ({ shape }) => shape).length;
  return (2 * shared) / Math.max(these.length + those.length, 1);
}

/** The base's unit for each of the head's: by its label, and else by what it does. */
function pastsOf(versions: Versions[]): Map<Unit, Unit> {
  const pasts = new Map<Unit, Unit>();
  const match = (olds: Unit[], news: Unit[], least: (was: Unit, now: Unit) => number): Unit[] => {
    const [these, those] = [olds.slice(0, MAX_COMPARED), news.filter((now) => !pasts.has(now)).slice(0, MAX_COMPARED)];
    const scored = these.flatMap((was) => those.map((now) => ({ was, now, score: likeness(was, now) })));
    const left = new Set(olds);
    for (const { was, now, score } of scored.sort((a, b) => b.score - a.score))
      if (score >= least(was, now) && !pasts.has(now) && left.delete(was)) pasts.set(now, was);
    return [...left];
  };
  const gone = versions.flatMap(({ before, after }) => {
    const [olds, news] = [new Map<string, Unit[]>(), new Map<string, Unit[]>()];
    for (const unit of before?.units ?? []) append(olds, unit.label, unit);
    for (const unit of after?.units ?? []) append(news, unit.label, unit);
    return [...olds].flatMap(([label, units]) => {
      const twins = news.get(label) ?? [];
      if (twins.length !== units.length) return match(units, twins, () => 0);
      for (const [at, now] of twins.entries()) pasts.set(now, units[at] as Unit);
      return [];
    });
  });
  const isFunction = (unit: Unit): boolean => unit.node.kind === "function" && doingsOf(unit).steps.length > 2;
  const fresh = versions.flatMap(({ after }) => after?.units ?? []).filter((unit) => !pasts.has(unit));
  if (gone.length > 0)
    match(gone.filter(isFunction), fresh.filter(isFunction), (was, now) =>
      was.name === now.name || was.file.path === now.file.path ? MIN_LIKENESS : 0.8,
    );
  return pasts;
}

/** The tags and annotations of a class's fields. */
const rulesOf = ({ node }: Unit): string =>
  node.kind === "class" ? node.members.map((each) => each.constraints).join() : "";

/** The units that the change adds or alters. */
export function changedPairs(versions: Versions[]): Pair[] {
  const pasts = pastsOf(versions);
  return versions.flatMap(({ change, after }) =>
    (after?.units ?? []).flatMap((now): Pair[] => {
      const was = pasts.get(now);
      const [old, fresh] = [was ? doingsOf(was) : { steps: [], mentions: [] }, doingsOf(now)];
      const isRemoved = ({ line }: Step): boolean => overlaps(change.removed, line);
      const isAdded = ({ line }: { line: number }): boolean => overlaps(change.added, line);
      const lost = without(old.steps, fresh.steps, ({ key }) => key, isRemoved);
      const gained = without(fresh.steps, old.steps, ({ key }) => key, isAdded);
      if (lost.length + gained.length === 0 && !(was && rulesOf(was) !== rulesOf(now))) return [];
      return [
        {
          was,
          now,
          change,
          lost: without(lost, gained, ({ shape }) => shape),
          gained: without(gained, lost, ({ shape }) => shape),
          newMentions: without(fresh.mentions, old.mentions, ({ key }) => key, isAdded),
        },
      ];
    }),
  );
}
