import type { Tree } from "../../../git/tree.ts";
import type { Declared } from "../../../languages/packages/dependency.ts";
import { packageKey } from "../../../languages/packages/ecosystems.ts";
import { withPlainLineEnds } from "../../../languages/packages/inventory.ts";
import type { ScanFinding } from "../scanner.ts";
import type { Flaw } from "./flaws.ts";
import { fixedVersion, idsOf } from "./osv/advisory.ts";
import { isMalware } from "./osv/severity.ts";

/** Dependency on a vulnerable component: for records that name no weakness of their own. */
const FALLBACK_CWE = "CWE-1395";
const ID_ORDER = ["GHSA-", "CVE-", ""];

/** The line of the version where it stands in the package's entry; else the entry's first. */
function lineOf(text: string, { anchor, name, version }: Declared): number {
  const anchored = `\n${text}`.indexOf(anchor);
  const start = anchored < 0 ? Math.max(0, text.indexOf(name)) : anchored;
  const within = text.slice(start).split("\n", 3);
  const offset = within.findIndex((line) => line.includes(version));
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < start; at = text.indexOf("\n", at + 1)) line++;
  return line + Math.max(0, offset);
}

function toFinding({ dependency, advisories, severity }: Flaw, text: string): ScanFinding {
  const { name, version, development, ecosystem } = dependency;
  const ids = idsOf(advisories).sort();
  const [id, ...aliases] = [...new Set(ID_ORDER.flatMap((prefix) => ids.filter((each) => each.startsWith(prefix))))];
  const main = advisories.find((advisory) => advisory.id === id) ?? advisories[0];
  const summary = main?.summary ?? advisories.find((advisory) => advisory.summary)?.summary ?? "a known vulnerability";
  const fixed = fixedVersion(advisories, dependency);
  // Malware needs no deployment: its install scripts run on developers' machines and in CI.
  const lowered = development && !isMalware(advisories) && (severity === "critical" || severity === "high");
  const line = lineOf(text, dependency);
  const cwes = advisories.flatMap((advisory) => advisory.database_specific?.cwe_ids ?? []);
  return {
    kind: "security",
    rule: "dependency/vulnerable",
    category: "cve",
    severity: lowered ? "medium" : severity,
    file: dependency.file,
    line_start: line,
    line_end: line,
    cwe: cwes.find((cwe) => /^CWE-\d+$/.test(cwe)) ?? FALLBACK_CWE,
    title: `${name} ${version}: ${summary} (${id})`,
    explanation: [
      `${id}${aliases.length > 0 ? ` (also ${aliases.join(", ")})` : ""} affects ${name} ${version}.`,
      ...(lowered ? [`It is rated ${severity}, but only development uses this package.`] : []),
      `See https://osv.dev/vulnerability/${main?.id}`,
    ].join(" "),
    fix_suggestion: fixed
      ? `Upgrade ${name} to ${ecosystem === "Go" ? "v" : ""}${fixed} or later.`
      : `The advisory names no fixed version. Remove or replace ${name}.`,
    identity: `${packageKey(dependency)} ${id}`,
    introduced: true,
  };
}

/** One finding for a flaw in a file, however many copies of the package it locks; a production copy speaks first. */
export async function findingsFor(flaws: Flaw[], head: Tree): Promise<ScanFinding[]> {
  const findings = new Map<string, ScanFinding>();
  const ordered = flaws.toSorted((a, b) => Number(a.dependency.development) - Number(b.dependency.development));
  for await (const [{ path }, raw] of head.texts(new Set(flaws.map(({ dependency }) => dependency.file)))) {
    const text = withPlainLineEnds(raw);
    for (const flaw of ordered.filter(({ dependency }) => dependency.file === path)) {
      const finding = toFinding(flaw, text);
      const key = `${path} ${finding.identity}`;
      if (!findings.has(key)) findings.set(key, finding);
    }
  }
  return [...findings.values()];
}
