import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { join, relative } from "node:path";

// A Tuesday morning, so that no deploy window decides a verdict.
const NOW = "2026-03-10T10:00:00Z";
const LIMIT_MS = 30 * 60_000;

/** A hash of everything in the `dist/` that holds this `cli/main.js`. */
export function buildId(binary) {
  const dist = join(realpathSync(binary), "../..");
  const entries = readdirSync(dist, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const hash = createHash("sha256");
  for (const file of entries.map((entry) => join(entry.parentPath, entry.name)).sort())
    hash.update(relative(dist, file)).update(readFileSync(file));
  return hash.digest("hex").slice(0, 12);
}

export function trialArguments(trial, { before, fix }) {
  if (trial === "reverted")
    return ["check", "--promotion", "--no-tests", "--now", NOW, "--base", fix, "--head", before];
  return ["audit", "--head", trial === "standing" ? before : fix];
}

/** What the journal keeps of one run: enough to score it again when a label changes. */
export function runSentinel(binary, cache, clone, args) {
  const env = { ...process.env, SENTINEL_OFFLINE: "1", SENTINEL_CACHE_DIR: cache };
  const { status, signal, stdout, stderr, error } = spawnSync(
    process.execPath,
    [binary, ...args, clone, "--format", "json"],
    { env, encoding: "utf8", maxBuffer: 1 << 30, timeout: LIMIT_MS },
  );
  if (!error && ["SIGINT", "SIGTERM", "SIGKILL"].includes(signal)) throw new Error(`Stopped by ${signal}`);
  if (error || !stdout.startsWith("{"))
    return { findings: [], failed: error?.message ?? `${signal ?? `exit ${status}`}: ${stderr.trim().slice(-300)}` };

  const { review_report, decision, stage_failures } = JSON.parse(stdout);
  const findings = (review_report?.findings ?? [])
    .filter(({ kind, cwe }) => kind === "security" && cwe)
    .map(({ rule, cwe, severity, file, line_start, line_end, flow = [], other_flows = [] }) => ({
      rule,
      cwe: Number(cwe.slice("CWE-".length)),
      severity,
      places: [
        { file, first: line_start, last: line_end },
        ...[flow, ...other_flows].flat().map(({ file, line }) => ({ file, first: line, last: line })),
      ],
    }));
  return {
    findings,
    verdict: decision?.decision,
    unchecked: review_report?.coverage.unchecked,
    failed: stage_failures.length > 0 ? JSON.stringify(stage_failures).slice(0, 300) : undefined,
  };
}
