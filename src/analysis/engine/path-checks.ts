// What a test shows of a file's path.
import { checksOn, failing, has, type Outcomes, partial } from "./checks.ts";
import { type Check, cleared, hazards, partOf, type Taint, unite } from "./taint.ts";
import type { Value } from "./value.ts";
import { HOLE } from "./values.ts";

export const PATH = hazards("path");
const MAY_CLIMB = hazards("unnormalized");
const SEGMENT = "split().<segment>";

/** Paths that a defence must stop. Once a path is resolved, `..` can stand only at its start. */
export const climbingPaths = (subject: Value): string[] =>
  has(subject, "unnormalized") ? ["../../x", "a/../../x"] : ["../../x"];

/** A path's segments. One alone leads nowhere, but together they still climb, unless `..` is refused. */
export function segmentsOf(taints: Taint[] | undefined): Taint[] | undefined {
  const [open, others] = [true, false].map((is) => taints?.filter(({ live }) => Boolean(live & PATH) === is));
  const segments = partOf(open, SEGMENT)?.map((taint) => ({ ...taint, live: taint.live | MAY_CLIMB }));
  return cleared(unite(segments, partOf(others, "split()")), PATH | hazards("nosql"));
}

const isSegment = ({ id }: Taint): boolean => id.endsWith(SEGMENT);

/** Segments that are put together again. */
export function rejoined(value: Value): Value {
  if (!value.taints?.some(isSegment)) return value;
  const taints = value.taints.map((taint) =>
    isSegment(taint) && taint.live & MAY_CLIMB ? { ...taint, live: taint.live | PATH } : taint,
  );
  return { ...value, taints };
}

/** Where no segment is `..`, the path that they came from stays in its folder. */
export const withoutParent = ({ taints = [] }: Value): Check[] =>
  taints.filter(isSegment).map(({ id }) => ({ id: id.slice(0, -SEGMENT.length - 1), clears: PATH | MAY_CLIMB }));

/** `bySegment` is a comparison of whole names, for which `/srv/files-old` does not begin with `/srv/files`. */
export function pathPrefix(subject: Value, start: string, bySegment: boolean): Outcomes {
  const isResolved = !has(subject, "unnormalized");
  if (start === ".") return { ifFalse: withoutParent(subject) };
  if (start.startsWith("..")) {
    const missed = failing(subject, PATH, "is tested for .. only at its start, which a/../.. passes");
    return { ifFalse: isResolved ? checksOn(subject, PATH) : [...withoutParent(subject), ...missed] };
  }
  if (start === "/" || start.includes("://")) return {};
  if (!isResolved) {
    const note = "has its folder tested before it is resolved, so ../ after that folder passes";
    return start.includes("/") || start === HOLE ? { ifTrue: failing(subject, PATH, note) } : {};
  }
  if (bySegment || !/[a-z]$/i.test(start)) return { ifTrue: checksOn(subject, PATH) };
  const name = start.slice(Math.max(start.lastIndexOf("/"), start.lastIndexOf(HOLE)) + 1).slice(-40);
  const note = `is tested for a prefix with no separator at its end, so a folder beside it such as ${name}-old passes`;
  return { ifTrue: partial(subject, PATH, note) };
}
