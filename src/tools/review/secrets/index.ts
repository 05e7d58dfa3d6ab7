import { createHash } from "node:crypto";
import type { Severity } from "../../../contracts/review/findings.ts";
import { type FileChange, overlaps } from "../../../git/diff.ts";
import { oncePer } from "../../../git/once-per.ts";
import type { TreeEntry } from "../../../git/tree.ts";
import { isTestPath, roleOf } from "../../../languages/roles.ts";
import type { ToolContext, Workspace } from "../../change/workspace.ts";
import { exclusionsOf } from "../exclusions.ts";
import type { ScanFinding, Scanner, ScanResult } from "../scanner.ts";
import { secretsInHistory } from "./history.ts";
import { gapOfLargeFile } from "./large-files.ts";
import { largeFilesOf, MAX_SCAN_BYTES, type Secret, secretsOfChange } from "./scan.ts";

const TEACHING =
  /[._-](example|sample|template|dist)(\.\w+)?$|(^|\/)(docs?([_-]\w+)?|documentation|tutorials?|examples?)\//i;

/** Undefined for what is no secret at this path. */
function severityOf({ kind, invalid, exampleHint }: Secret, path: string): Severity | undefined {
  if (invalid) return undefined;
  if (kind.evidence === "provider") return "critical";
  if (kind.evidence === "generic") {
    const role = roleOf(path);
    if (exampleHint === "introduced") return undefined;
    if (exampleHint && (role === "docs" || TEACHING.test(path))) return undefined;
    // A lockfile maps packages, some of them named like credentials, to hashes.
    if (role === "lockfile" && kind.id !== "url-password") return undefined;
  }
  return isTestPath(path) ? "medium" : "critical";
}

function findingOf(secret: Secret, path: string, severity: Severity, introduced: boolean): ScanFinding {
  const { id, name, cwe = "CWE-798" } = secret.kind;
  return {
    kind: "security",
    rule: `secret/${id}`,
    category: "secret",
    severity,
    file: path,
    line_start: secret.line,
    line_end: secret.endLine,
    cwe,
    title: `Hard-coded ${name}`,
    explanation: `Anyone who can read the repository, a clone or a build of it can use this ${name}.`,
    fix_suggestion:
      severity === "medium"
        ? "Generate the value at run time, or write an obvious placeholder. If it was ever real, revoke it."
        : "Revoke it, take it out of the commits, and read its replacement from the environment or a secret store.",
    // Sixteen bits tell a file's secrets apart, and are too few to confirm a guessed password from a fingerprint.
    identity: createHash("sha256").update(secret.value).digest("hex").slice(0, 4),
    introduced,
  };
}

/**
 * The findings of each changed file. A secret is old while the change leaves no more copies of it than it found,
 * so one that moves, to another file too, is not new, unless it leaves the tests or an exclusion.
 */
const findingsByPath = oncePer(async (workspace: Workspace, excludeGlobs: string[]) => {
  const [changes, found] = await Promise.all([workspace.changes(), secretsOfChange(workspace)]);
  const exclusions = exclusionsOf(excludeGlobs);
  const reportable = (entry: TreeEntry | undefined): { secret: Secret; severity: Severity; key: string }[] =>
    (found.get(entry?.blob ?? "") ?? []).flatMap((secret) => {
      const severity = severityOf(secret, entry?.path ?? "");
      return severity ? [{ secret, severity, key: `${severity} ${secret.value}` }] : [];
    });

  const copies = new Map<string, number>();
  for (const { before } of changes) {
    if (!before || exclusions.path(before.path)) continue;
    for (const { key } of reportable(before)) copies.set(key, (copies.get(key) ?? 0) + 1);
  }
  const atBase = new Set(copies.keys());
  const atHead = changes.flatMap((file) =>
    (exclusions.file(file) ? [] : reportable(file.after)).map((entry) => ({
      ...entry,
      path: file.path,
      touched: overlaps(file.added, entry.secret.line, entry.secret.endLine),
    })),
  );
  const byPath = new Map<string, ScanFinding[]>();
  const fixtures = new Set<string>();
  for (const { secret, severity, key, path } of atHead.sort((a, b) => Number(a.touched) - Number(b.touched))) {
    const left = copies.get(key) ?? 0;
    copies.set(key, left - 1);
    const movedIntoTests = severity === "medium" && atBase.has(`critical ${secret.value}`);
    const finding = findingOf(secret, path, severity, left <= 0 && !movedIntoTests);
    // Tests repeat a fixture, and sign dozens of tokens with one key: a file answers for each once.
    const fixture = [path, finding.introduced, secret.kind.id === "jwt" ? "jwt" : secret.value].join("\0");
    if (severity === "medium" && fixtures.has(fixture)) continue;
    fixtures.add(fixture);
    if (!byPath.get(path)?.push(finding)) byPath.set(path, [finding]);
  }
  return byPath;
});

export const scanSecrets: Scanner = async ({ workspace, inputs }, files) => {
  const byPath = await findingsByPath(workspace, inputs.settings.exclude_globs);
  const oversized = files.filter(({ after }) => (after?.size ?? 0) > MAX_SCAN_BYTES);
  const note = ({ path }: FileChange): { path: string; reason: string } => ({
    path,
    reason: `larger than the secret scan's limit of ${MAX_SCAN_BYTES / 1024 ** 2} MiB`,
  });
  const large = files.flatMap(({ path, before, after }) => {
    const file = after && after.blob !== before?.blob && largeFilesOf(workspace).get(after.blob);
    return file ? gapOfLargeFile(path, file) : [];
  });
  return {
    findings: files.flatMap(({ path }) => byPath.get(path) ?? []),
    unchecked: [
      ...oversized.filter(({ kind }) => kind === "text").map(note),
      ...large.flatMap(({ unchecked }) => unchecked),
    ],
    limited: [...oversized.filter(({ kind }) => kind !== "text").map(note), ...large.flatMap(({ limited }) => limited)],
  };
};

/** Each secret that only the commits between base and head hold, once, at its worst. */
export async function scanHistory({ workspace, inputs }: ToolContext): Promise<ScanResult> {
  const exclusions = exclusionsOf(inputs.settings.exclude_globs);
  const byValue = new Map<string, ScanFinding>();
  for (const { commit, path, secret } of await secretsInHistory(workspace)) {
    const severity = exclusions.path(path) ? undefined : severityOf(secret, path);
    const earlier = byValue.get(secret.value)?.severity;
    if (!severity || earlier === severity || earlier === "critical") continue;
    const finding = findingOf(secret, path, severity, true);
    byValue.set(secret.value, {
      ...finding,
      commit,
      title: `${finding.title} in the history`,
      explanation: `Commit ${commit.slice(0, 12)} added it and a later one removed it, but every clone still has that commit.`,
      fix_suggestion: "Revoke it, then squash or rewrite the commits so that none holds it.",
    });
  }
  return { findings: [...byValue.values()], unchecked: [], limited: [] };
}
