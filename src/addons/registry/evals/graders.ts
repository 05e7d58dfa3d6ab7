import { formatViolation, violationOf } from "../../../contracts/common/validate.ts";
import { listed } from "../../../contracts/common/wording.ts";
import type { Expectation } from "../../../contracts/registry/evals.ts";
import { ReviewOutput, type ToolFinding } from "../../../contracts/registry/review.ts";
import { faultsText } from "../../../contracts/registry/wording.ts";
import { weaknessFamily } from "../../../tools/review/weaknesses.ts";
import { faultsIn } from "../schemas/check.ts";

type Graders = Required<Omit<Expectation, "at">>;
/** Says what is wrong, or nothing. */
type Grader<Wanted> = (wanted: Wanted, got: unknown) => string | undefined | Promise<string | undefined>;

const SHOWN_LENGTH = 80;
/** A finding that spans more would cover any line that it was meant to find. */
const MAX_SPAN = 10;

const shown = (value: unknown): string => (JSON.stringify(value) ?? "nothing").slice(0, SHOWN_LENGTH);
const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;
const member = (value: unknown, key: string): unknown =>
  isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;

/** The first place where the two differ. Numbers may be `tolerance` apart. */
function difference(wanted: unknown, got: unknown, tolerance: number, path = ""): string | undefined {
  if (isObject(wanted) && isObject(got) && Array.isArray(wanted) === Array.isArray(got)) {
    for (const key of new Set([...Object.keys(wanted), ...Object.keys(got)])) {
      const found = difference(member(wanted, key), member(got, key), tolerance, `${path}/${key}`);
      if (found) return found;
    }
    return undefined;
  }
  // In binary, 1.1 − 1 is a little over 0.1.
  const slack = (size: number): number => (tolerance > 0 ? tolerance + 4 * Number.EPSILON * Math.abs(size) : 0);
  const areNumbers = typeof wanted === "number" && typeof got === "number";
  if (areNumbers ? Math.abs(wanted - got) <= slack(Math.abs(wanted) + tolerance) : wanted === got) return undefined;
  return `${path && `at ${path}: `}expected ${shown(wanted)}, got ${shown(got)}`;
}

function isHit({ file, line, cwe }: Graders["findings"][number], found: ToolFinding): boolean {
  const last = Math.min(found.end_line ?? found.line, found.line + MAX_SPAN);
  const isThere = found.file === file && found.line <= line && line <= last;
  return isThere && (cwe === undefined || weaknessFamily(cwe) === weaknessFamily(found.cwe));
}

const GRADERS: { [Name in keyof Graders]: Grader<Graders[Name]> } = {
  async json_schema(schema, got) {
    return faultsText(await faultsIn(schema, JSON.stringify(got), "A case's json_schema")) || undefined;
  },
  async regex(pattern, got) {
    const text = typeof got === "string" ? got : JSON.stringify(got);
    const faults = await faultsIn({ type: "string", pattern }, JSON.stringify(text), "A case's regex");
    return faults.length > 0 ? `${shown(text)} ${faults[0]?.message}` : undefined;
  },
  numeric_tolerance: ({ expected, tolerance }, got) => difference(expected, got, tolerance),
  exact: (wanted, got) => difference(wanted, got, 0),
  findings(wanted, got) {
    const violation = violationOf(ReviewOutput, got);
    if (violation) return formatViolation(violation);
    const { findings, unchecked = [] } = got as ReviewOutput;
    const missed = wanted.filter((each) => !findings.some((found) => isHit(each, found)));
    const stray = findings.filter((found) => !wanted.some((each) => isHit(each, found)));
    const complaints = {
      missed: missed.map(({ file, line, cwe }) => `${cwe ?? "a finding"} at ${file}:${line}`),
      "wrongly reported": stray.map(({ file, line, rule }) => `${rule} at ${file}:${line}`),
      "did not check": unchecked.map(({ path }) => path),
    };
    const made = Object.entries(complaints).filter(([, items]) => items.length > 0);
    return made.map(([verb, items]) => `${verb} ${listed(items)}`).join("; ") || undefined;
  },
};

/** Why `output` fails the case, or undefined if it passes. */
export async function grade({ at, ...graders }: Expectation, output: unknown): Promise<string | undefined> {
  const keys = (at?.split("/").slice(1) ?? []).map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  const got = keys.reduce(member, output);
  if (got === undefined) return `the output has nothing at ${at}`;
  for (const [name, wanted] of Object.entries(graders)) {
    const complaint = await (GRADERS[name as keyof Graders] as Grader<unknown>)(wanted, got);
    if (complaint) return complaint;
  }
  return undefined;
}
