// Times a cold backtest of a prepared checkout, and prints its report.
// Usage: node bench/backtest.mjs CHECKOUT [COMMITS]
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const [checkout, commits = "500"] = process.argv.slice(2);
if (!checkout) throw new Error("Usage: node bench/backtest.mjs CHECKOUT [COMMITS]");

const binary = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const reportPeak = `data:text/javascript,import { writeSync } from "node:fs"; import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => writeSync(3, String(process.resourceUsage().maxRSS)));`;
const cacheDir = mkdtempSync(join(tmpdir(), "sentinel-bench-"));

function backtest(label) {
  const start = performance.now();
  const { status, output } = spawnSync(
    process.execPath,
    ["--import", reportPeak, binary, "backtest", checkout, "--last", commits],
    { env: { ...process.env, SENTINEL_CACHE_DIR: cacheDir, SENTINEL_OFFLINE: "1" }, stdio: Array(4).fill("pipe") },
  );
  const [, report, errors, peakKb] = output.map(String);
  if (status !== 0) throw new Error(errors);
  console.log(`${label}: ${((performance.now() - start) / 1000).toFixed(1)} s, ${Math.round(peakKb / 1024)} MB`);
  return report;
}

try {
  const report = backtest("cold");
  backtest("resumed");
  console.log(`\n${report}`);
} finally {
  rmSync(cacheDir, { recursive: true, force: true });
}
