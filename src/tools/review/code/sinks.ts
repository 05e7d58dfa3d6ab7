import type { Hit } from "../../../analysis/engine/hits.ts";
import { append } from "../../../git/folders.ts";
import { byConcern } from "./inflows.ts";

const asksOnly = ({ name }: Hit): boolean => /\.(exists|isfile)$/.test(name);
const entryOf = ({ input }: Hit): string => `${input?.steps[0]?.file}:${input?.steps[0]?.line}`;

/** The flows of each sink, the one to show first. A flow that is not traced counts only where none is. */
export function flowsBySink(hits: Hit[], introduced: Set<Hit>): Hit[][] {
  const sinks = new Map<string, Hit[]>();
  const opened = new Set(hits.filter((hit) => hit.rule.weakness === "path-traversal" && !asksOnly(hit)).map(entryOf));
  for (const hit of hits) {
    // Asking whether a file exists before opening it is one fault, not two.
    if (hit.explained || (asksOnly(hit) && opened.has(entryOf(hit)))) continue;
    // A weak generator or hash is mended where it is called, however many places keep its result.
    const { file, line } = hit.rule.weakness.startsWith("weak-") ? (hit.input?.steps[0] ?? hit) : hit;
    append(sinks, [hit.rule.ban?.id ?? hit.rule.weakness, file, line].join("\0"), hit);
  }
  return [...sinks.values()].map((flows) => {
    const traced = flows.some(({ input }) => input) ? flows.filter(({ input }) => input) : flows;
    return traced.sort(byConcern(introduced));
  });
}
