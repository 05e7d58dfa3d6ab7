import { append } from "../../../git/folders.ts";
import { bySeverity } from "../ranking.ts";
import type { ScanFinding } from "../scanner.ts";
import { weaknessFamily } from "../weaknesses.ts";

const ACCESS = [284, 285, 306, 639, 862, 863];
/** A route's finding stands on its first line, and the check that it lost at most this far below. */
const MAX_HANDLER_LINES = 40;

const isLoss = ({ rule }: ScanFinding): boolean => rule.endsWith("/lost-defence");

function familyOf({ cwe }: ScanFinding): number | undefined {
  const family = weaknessFamily(cwe);
  return family !== undefined && ACCESS.includes(family) ? ACCESS[0] : family;
}

const placesOf = ({ file, line_start, flow = [] }: ScanFinding): string[] =>
  [{ file, line: line_start }, ...flow].map((step) => `${step.file}\0${step.line}`);

function isSameHole(loss: ScanFinding, other: ScanFinding): boolean {
  const below = loss.line_start - other.line_start;
  if (other.rule.endsWith("/auth-check-removed"))
    return other.file === loss.file && below >= 0 && below <= MAX_HANDLER_LINES;
  const places = new Set(placesOf(loss));
  return placesOf(other).some((place) => places.has(place));
}

/** Of a lost defence and another rule's new finding for the same hole, keeps the more severe, and else the other. */
export function withoutDoubledLosses(findings: ScanFinding[]): ScanFinding[] {
  const others = new Map<number | undefined, ScanFinding[]>();
  for (const each of findings) if (each.introduced && !each.tool && !isLoss(each)) append(others, familyOf(each), each);
  const dropped = new Set<ScanFinding>();
  for (const loss of findings.filter(isLoss)) {
    const twins = others.get(familyOf(loss))?.filter((other) => isSameHole(loss, other)) ?? [];
    const equals = twins.filter((twin) => bySeverity(twin, loss) <= 0);
    const covered = new Set(equals.flatMap(placesOf));
    // One finding holds all that a function lost, and another rule may be sure of only a part.
    const isPartial = twins.some((twin) => {
      const [place = ""] = placesOf(twin);
      return !covered.has(place) && placesOf(loss).includes(place);
    });
    if (equals.length > 0 && !isPartial) dropped.add(loss);
    else
      for (const twin of twins)
        if (!equals.includes(twin) && placesOf(loss).includes(placesOf(twin)[0] ?? "")) dropped.add(twin);
  }
  return findings.filter((finding) => !dropped.has(finding));
}
