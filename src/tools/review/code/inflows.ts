import type { Hit } from "../../../analysis/engine/hits.ts";
import { WEAKNESSES } from "../../../analysis/weaknesses.ts";
import { append } from "../../../git/folders.ts";
import type { Inflow, ScanFinding } from "../scanner.ts";
import { sourceOf } from "./compare.ts";
import { accountOf, identityOf, rank } from "./findings.ts";

const isAboutInput = ({ rule: { weakness } }: Hit): boolean =>
  WEAKNESSES[weakness].hazard !== undefined && !weakness.startsWith("weak-");

/** The new flows first, and of those the worst. */
export function byConcern(introduced: Set<Hit>): (a: Hit, b: Hit) => number {
  return (a, b) => Number(introduced.has(b)) - Number(introduced.has(a)) || rank(a) - rank(b);
}

/** Names each flow by its input and the file that reads it. Alike ones are numbered, the old ones first. */
function keysOf(hits: Hit[], sinkOf: (hit: Hit) => string, introduced: Set<Hit>): Map<Hit, string> {
  const counts = new Map<string, number>();
  const lineOf = ({ input }: Hit): number => input?.steps[0]?.line ?? 0;
  const ordered = hits.toSorted(
    (a, b) => Number(introduced.has(a)) - Number(introduced.has(b)) || a.line - b.line || lineOf(a) - lineOf(b),
  );
  return new Map(
    ordered.map((hit) => {
      const input = `${hit.input?.steps[0]?.file ?? ""} ${sourceOf(hit)}`;
      const count = counts.get(sinkOf(hit) + input) ?? 0;
      counts.set(sinkOf(hit) + input, count + 1);
      return [hit, `${input} ${count}`];
    }),
  );
}

/** Returns a function that describes the flows of one sink at the head, beside those that it had at the base. */
export function inflowsBetween(
  base: Hit[],
  head: Hit[],
  introduced: Set<Hit>,
  renamed: ReadonlyMap<string, string>,
): (flows: Hit[]) => ScanFinding["inflows"] {
  const sinkOf = (hit: Hit): string => [hit.rule.weakness, hit.file, identityOf(hit)].join("\0");
  const oldSinkOf = (hit: Hit): string => sinkOf({ ...hit, file: renamed.get(hit.file) ?? hit.file });
  const keys = new Map([...keysOf(base, oldSinkOf, introduced), ...keysOf(head, sinkOf, introduced)]);
  const [oldHits, lines] = [new Map<string, Hit[]>(), new Map<string, number[]>()];
  for (const hit of base) append(oldHits, oldSinkOf(hit), hit);
  for (const hit of head) append(lines, sinkOf(hit), hit.line);

  return (flows) => {
    const [first] = flows;
    if (!first || !isAboutInput(first)) return undefined;
    const alike = oldHits.get(sinkOf(first)) ?? [];
    // A copy of a sink looks like it, and has no past.
    const hasCopy = new Set(lines.get(sinkOf(first))).size > new Set(alike.map(({ line }) => line)).size;
    const before = hasCopy && flows.every((hit) => introduced.has(hit)) ? [] : alike;
    const oldInputs = new Set(before.map(sourceOf));
    const inflow = (hit: Hit): Inflow => ({
      key: keys.get(hit) ?? "",
      introduced: introduced.has(hit),
      isOtherInput: hit.input !== undefined && before.length > 0 && !oldInputs.has(sourceOf(hit)),
      account: accountOf(hit),
    });
    return { flows: flows.map(inflow), atBase: before.map(inflow) };
  };
}
