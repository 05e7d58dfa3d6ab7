import { compareLists, compareReleases, compareValues } from "../../packages/order.ts";

const STAGES: Record<string, number> = { a: 0, alpha: 0, b: 1, beta: 1, c: 2, rc: 2, pre: 2, preview: 2 };
const FINAL = 3;
const VERSION = new RegExp(
  [
    "^v?(?:(?<epoch>\\d+)!)?(?<release>\\d+(?:\\.\\d+)*)",
    `(?:[._-]?(?<stage>${Object.keys(STAGES).join("|")})[._-]?(?<pre>\\d*))?`,
    "(?:-(?<barePost>\\d+)|[._-]?(?:post|rev|r)[._-]?(?<post>\\d*))?",
    "(?:[._-]?dev[._-]?(?<dev>\\d*))?",
    "(?:\\+[\\w.-]+)?$",
  ].join(""),
);

interface Parts {
  epoch: number;
  release: string;
  /** Stage, pre-release, post-release and development numbers, in the order in which they count. */
  suffix: number[];
}

function parse(version: string): Parts {
  const groups = VERSION.exec(version.toLowerCase())?.groups;
  // Releases older than PEP 440 still turn up in advisories; pip sorted them before all others.
  if (!groups) return { epoch: -1, release: "0", suffix: [] };
  const { epoch = 0, release = "0", stage, pre = 0, barePost, post = barePost, dev } = groups;
  const withoutStage = dev !== undefined && post === undefined ? -1 : FINAL;
  const suffix = [STAGES[stage ?? ""] ?? withoutStage, pre, post ?? -1, dev ?? Number.POSITIVE_INFINITY];
  return { epoch: Number(epoch), release, suffix: suffix.map(Number) };
}

export function isPep440(version: string): boolean {
  return VERSION.test(version.toLowerCase());
}

/** A local label does not count: 2.1.0+cpu has the flaws of 2.1.0. */
export function comparePep440(a: string, b: string): number {
  const [x, y] = [parse(a), parse(b)];
  return (
    compareValues(x.epoch, y.epoch) ||
    compareReleases(x.release, y.release) ||
    compareLists(x.suffix, y.suffix, (p = 0, q = 0) => compareValues(p, q))
  );
}
