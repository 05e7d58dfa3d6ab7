import type { Hit } from "../../../analysis/engine/hits.ts";
import { lastSegment } from "../../../analysis/ir.ts";
import { append } from "../../../git/folders.ts";
import { rank } from "./findings.ts";

export const sourceOf = ({ input }: Hit): string => input?.id.replace(/\[\d+\]/g, "[]") ?? "";
const sinkOf = ({ name }: Hit): string => lastSegment(name);

/** Ways in which two flows can be the same one, surest first. `place` gives a file's name at the head. */
const LIKENESSES: ((hit: Hit, place: (path: string) => string) => unknown[])[] = [
  (hit, place) => [place(hit.file), hit.within, place(hit.entry.path), hit.entry.name, hit.skeleton, sourceOf(hit)],
  (hit, place) => [place(hit.file), hit.skeleton, sourceOf(hit)],
  // Moved to another file.
  (hit) => [hit.skeleton, sourceOf(hit)],
  // Reworded, or moved into a helper.
  (hit, place) => [place(hit.entry.path), hit.entry.name, sinkOf(hit), sourceOf(hit)],
  // Its input was renamed.
  (hit, place) => [place(hit.file), hit.within, hit.entry.name, hit.skeleton, Boolean(hit.input)],
];

/**
 * The flows of the head that the base lacks. Each old flow excuses one new one at most, so a copy of an old hole is
 * new. `isOnNewLine` breaks ties between identical flows.
 */
export function introducedHits(
  base: Hit[],
  head: Hit[],
  renamed: ReadonlyMap<string, string>,
  isOnNewLine: (place: Pick<Hit, "file" | "line">) => boolean,
  isEditedCode: (path: string) => boolean,
): Set<Hit> {
  const unmatched = new Set(head.toSorted((a, b) => Number(isOnNewLine(a)) - Number(isOnNewLine(b))));
  const spare = new Set(base);
  const toHead = (path: string): string => renamed.get(path) ?? path;
  for (const likeness of LIKENESSES) {
    const keyOf = (hit: Hit, place: typeof toHead): string =>
      JSON.stringify([hit.rule.ban?.id ?? hit.rule.weakness, likeness(hit, place)]);
    const candidates = new Map<string, Hit[]>();
    for (const hit of spare) append(candidates, keyOf(hit, toHead), hit);
    for (const hit of unmatched) {
      const alike = candidates.get(keyOf(hit, (path) => path)) ?? [];
      // A flow that has lost the check which cast doubt on it is worse than it was.
      const at = alike.findLastIndex((old) => !hit.input || !old.input || rank(old) <= rank(hit));
      const [twin] = at < 0 ? [] : alike.splice(at, 1);
      if (twin && spare.delete(twin)) unmatched.delete(hit);
    }
  }
  // A sink that lost its traced source got safer.
  const oldSinks = new Set([...spare].map((hit) => [hit.rule.weakness, toHead(hit.file), hit.skeleton].join()));
  for (const hit of unmatched)
    if (!hit.input && oldSinks.has([hit.rule.weakness, hit.file, hit.skeleton].join())) unmatched.delete(hit);
  // Near a limit, which inputs are told apart varies with the order of work. So at a sink that was as open before,
  // one more flow is new only if the change is on its way.
  const worst = new Map<string, number>();
  const sinkAt = (hit: Hit, file: string): string => [hit.rule.weakness, file, hit.within, hit.skeleton].join();
  for (const hit of base.filter(({ input }) => input)) {
    const sink = sinkAt(hit, toHead(hit.file));
    worst.set(sink, Math.min(rank(hit), worst.get(sink) ?? Infinity));
  }
  for (const hit of unmatched) {
    if (!hit.input || rank(hit) < (worst.get(sinkAt(hit, hit.file)) ?? Infinity)) continue;
    const places = [hit, ...hit.input.steps];
    // A slot's flow shows one writer of many, so that writer's file says little.
    const files = hit.input.slot ? [] : [hit.entry.path, ...places.map(({ file }) => file)];
    if (!places.some(isOnNewLine) && !files.some(isEditedCode)) unmatched.delete(hit);
  }
  return unmatched;
}
