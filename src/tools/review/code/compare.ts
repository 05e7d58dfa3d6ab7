import type { Hit } from "../../../analysis/engine/state.ts";
import { childrenOf, type Ir } from "../../../analysis/ir.ts";
import { append } from "../../../git/folders.ts";

const MAX_SKELETON_NODES = 60;

/** The code at a sink without its layout or the names of its variables. */
export function skeleton({ site }: Hit): string {
  const nodes: Ir[] = [site.node];
  for (const node of nodes)
    if (nodes.length < MAX_SKELETON_NODES && node.kind !== "function")
      nodes.push(...childrenOf(node).slice(0, MAX_SKELETON_NODES));
  return nodes
    .map((node) =>
      node.kind === "literal" ? String(node.value).replace(/\s+/g, "") : node.kind === "member" ? node.name : "",
    )
    .join("");
}

export const sourceOf = ({ taint }: Hit): string => taint?.id.replace(/\[\d+\]/g, "[]") ?? "";
const sinkOf = ({ site }: Hit): string => site.name.slice(site.name.lastIndexOf(".") + 1);

/** Ways in which two flows can be the same one, surest first. `place` gives a file's name at the head. */
const LIKENESSES: ((hit: Hit, place: (path: string) => string) => unknown[])[] = [
  (hit, place) => [place(hit.file), hit.within, place(hit.entry.path), hit.entry.name, skeleton(hit), sourceOf(hit)],
  (hit, place) => [place(hit.file), skeleton(hit), sourceOf(hit)],
  // Moved to another file.
  (hit) => [skeleton(hit), sourceOf(hit)],
  // Reworded, or moved into a helper.
  (hit, place) => [place(hit.entry.path), hit.entry.name, sinkOf(hit), sourceOf(hit)],
  // Its input was renamed.
  (hit, place) => [place(hit.file), hit.within, hit.entry.name, skeleton(hit), Boolean(hit.taint)],
];

/**
 * The flows of the head that the base lacks. Each old flow excuses one new one at most, so a copy of an old hole is
 * new. `isOnNewLine` breaks ties between identical flows.
 */
export function introducedHits(
  base: Hit[],
  head: Hit[],
  renamed: ReadonlyMap<string, string>,
  isOnNewLine: (hit: Hit) => boolean,
): Set<Hit> {
  const unmatched = new Set(head.toSorted((a, b) => Number(isOnNewLine(a)) - Number(isOnNewLine(b))));
  const spare = new Set(base);
  const toHead = (path: string): string => renamed.get(path) ?? path;
  for (const likeness of LIKENESSES) {
    const keyOf = (hit: Hit, place: typeof toHead): string => JSON.stringify([hit.rule.weakness, likeness(hit, place)]);
    const candidates = new Map<string, Hit[]>();
    for (const hit of spare) append(candidates, keyOf(hit, toHead), hit);
    for (const hit of unmatched) {
      const twin = candidates.get(keyOf(hit, (path) => path))?.pop();
      if (twin && spare.delete(twin)) unmatched.delete(hit);
    }
  }
  // A sink that lost its traced source got safer.
  const oldSinks = new Set([...spare].map((hit) => [hit.rule.weakness, toHead(hit.file), skeleton(hit)].join()));
  for (const hit of unmatched)
    if (!hit.taint && oldSinks.has([hit.rule.weakness, hit.file, skeleton(hit)].join())) unmatched.delete(hit);
  return unmatched;
}
