import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const BINARY = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** Wall time, CPU time and peak memory, from GNU time. Exit code 1 only means that something was found. */
export function measureCommand(command, args, env = {}) {
  const options = { env: { ...process.env, ...env }, encoding: "utf8", maxBuffer: 1 << 30 };
  const { status, stdout, stderr, error } = spawnSync("time", ["--format=%e %U %S %M", command, ...args], options);
  if (error || status > 1) throw error ?? new Error(`${command} failed: ${stderr}`);
  const [wall, user, system, kilobytes] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return { stdout, wall_s: wall, cpu_s: Number((user + system).toFixed(1)), peak_mb: Math.round(kilobytes / 1024) };
}

/** `sentinel audit` with an empty cache and no network. */
export function measureAudit(checkout) {
  const cache = mkdtempSync(join(tmpdir(), "sentinel-bench-"));
  const env = { SENTINEL_CACHE_DIR: cache, SENTINEL_OFFLINE: "1" };
  const { stdout, ...cost } = measureCommand(process.execPath, [BINARY, "audit", checkout, "--format", "json"], env);
  rmSync(cache, { recursive: true });
  const { review_report, stage_failures } = JSON.parse(stdout);
  if (stage_failures.length > 0) throw new Error(`A stage failed: ${JSON.stringify(stage_failures)}`);
  return { ...cost, findings: review_report.findings };
}
