import type { Finding } from "../../contracts/review/findings.ts";
import { type FileChange, overlaps } from "../../git/diff.ts";
import { weaknessFamily, weaknessOfCheck } from "./weaknesses.ts";

export interface InlineSuppression {
  line: number;
  /** The marker as written, from its keyword to the end of the comment. */
  text: string;
}

interface Marker {
  /** Its first group is the marker; its second, what follows the keyword. */
  pattern: RegExp;
  /** It also counts on a comment line above the finding. */
  above: boolean;
  covers(finding: Finding, rest: string): boolean;
}

const MAX_SPAN = 30;
const COMMENT_LINE = /^\s*(#|\/\/|\{#|\{\{!|<%#|<%--|\{{0,2}\/\*|\*|--|<!--|;)/;
const COMMENT_END = /(\*\/|-->|#\}|\}\}|%>).*/s;

function names(finding: Finding, rule: string): boolean {
  const known = [finding.rule, finding.rule.split("/").at(-1), finding.category, finding.cwe];
  return known.some((name) => name?.toLowerCase() === rule.toLowerCase());
}

/** `nosec B101` speaks of one check, and says nothing of an injection on the same line. */
function checksCover(finding: Finding, rest: string): boolean {
  const checks = rest.match(/\b[BG]\d{3}\b/gi);
  const family = weaknessFamily(finding.cwe);
  return !checks || (family !== undefined && checks.some((id) => weaknessFamily(weaknessOfCheck(id)) === family));
}

const MARKERS: Marker[] = [
  {
    pattern: /\b(sentinel-ignore:(.{1,300}))/i,
    above: true,
    covers: (finding, rest) => {
      const [rules = "", reason] = rest.trim().replaceAll(/,\s+/g, ",").split(/\s+/);
      return reason !== undefined && rules.split(",").some((rule) => names(finding, rule.replace(/:$/, "")));
    },
  },
  {
    pattern: /(?:#|\/\/)[ \t]{0,8}(nosec\b(.{0,300}))/i,
    above: false,
    covers: (finding, rest) => finding.kind === "security" && checksCover(finding, rest),
  },
  {
    pattern: /(?:#|\/\/|\/\*|--)[ \t]{0,8}(nosem(?:grep)?\b(.{0,300}))/i,
    above: true,
    covers: (finding) => finding.kind === "security",
  },
  { pattern: /\b(gitleaks:allow\b(.{0,300}))/i, above: false, covers: (finding) => finding.category === "secret" },
];

/** Returns a function that finds the comment which suppresses a finding in `lines`. */
export function inlineSuppressions(lines: string[]): (finding: Finding) => InlineSuppression | undefined {
  // A minified file may hold thousands of findings on its one line, so each line is searched once.
  const searched = new Map<number, (RegExpExecArray | null)[]>();
  const on = (line: number, finding: Finding, isAbove: boolean): InlineSuppression | undefined => {
    const matches = searched.get(line) ?? MARKERS.map(({ pattern }) => pattern.exec(lines[line - 1] ?? ""));
    searched.set(line, matches);
    for (const [index, marker] of MARKERS.entries()) {
      const [, text, rest] = matches[index]?.map((part) => part.replace(COMMENT_END, "").trim()) ?? [];
      if (text && (marker.above || !isAbove) && marker.covers(finding, rest ?? "")) return { line, text };
    }
    return undefined;
  };
  return (finding) => {
    const { line_start: start, line_end: end } = finding;
    let found: InlineSuppression | undefined;
    // A finding that spans a function takes a marker from its first lines only.
    for (let line = start; line <= Math.min(end, start + MAX_SPAN); line++) found ??= on(line, finding, false);
    for (let line = start - 1; line >= start - MAX_SPAN && COMMENT_LINE.test(lines[line - 1] ?? ""); line--) {
      found ??= on(line, finding, true);
    }
    return found;
  };
}

const squashed = (line: string): string => line.replaceAll(/[\s"'`;,]/g, "");
const linesLedBy = (sign: string, patch: string): string[] =>
  patch.split("\n").flatMap((line) => (line.startsWith(sign) ? [squashed(line.slice(1))] : []));

/** Returns a function that tells a marker which the change wrote from one that it only moved or reformatted. */
export function markerHistory(
  changes: FileChange[],
): (path: string, marker: InlineSuppression, line: string) => boolean {
  const byPath = new Map(changes.map((file) => [file.path, file]));
  let removed: Set<string> | undefined;
  return (path, marker, line) => {
    const file = byPath.get(path);
    if (!file || !overlaps(file.added, marker.line)) return false;
    removed ??= new Set(changes.flatMap(({ hunks }) => hunks.flatMap(({ patch }) => linesLedBy("-", patch))));
    if (removed.has(squashed(line))) return false;
    const hunk = file.hunks.findLast(({ new_start }) => new_start <= marker.line);
    const count = (sign: string): number =>
      linesLedBy(sign, hunk?.patch ?? "").filter((text) => text.includes(squashed(marker.text))).length;
    return count("-") < Math.max(count("+"), 1);
  };
}
