import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const BINARY = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** Wall time, CPU time and peak memory, from GNU time. Exit codes 1 and 3 only mean that something was found. */
export function measureCommand(command, args, env = {}) {
  const options = { env: { ...process.env, ...env }, encoding: "utf8", maxBuffer: 1 << 30 };
  const { status, stdout, stderr, error } = spawnSync("time", ["--format=%e %U %S %M", command, ...args], options);
  if (error || ![0, 1, 3].includes(status)) throw error ?? new Error(`${command} failed: ${stderr}`);
  const [wall, user, system, kilobytes] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return { stdout, wall_s: wall, cpu_s: Number((user + system).toFixed(1)), peak_mb: Math.round(kilobytes / 1024) };
}

/** Runs `sentinel check` or `audit` with the cache folder `cache`, and no network. */
export function measureReview(args, cache) {
  const env = { SENTINEL_CACHE_DIR: cache, SENTINEL_OFFLINE: "1", MODEL_NAME: "" };
  const { stdout, ...cost } = measureCommand(process.execPath, [BINARY, ...args, "--format", "json"], env);
  const { review_report, stage_failures } = JSON.parse(stdout);
  if (stage_failures.length > 0) throw new Error(`A stage failed: ${JSON.stringify(stage_failures)}`);
  return { ...cost, findings: review_report.findings };
}

export function withEmptyCache(use) {
  const cache = mkdtempSync(join(tmpdir(), "sentinel-bench-"));
  try {
    return use(cache);
  } finally {
    rmSync(cache, { recursive: true });
  }
}

export function measureAudit(checkout) {
  return withEmptyCache((cache) => measureReview(["audit", checkout], cache));
}
