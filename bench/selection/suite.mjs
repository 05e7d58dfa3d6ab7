// Runs a checkout's tests on one core, without coverage, and says which failed.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";

const readJson = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined);

function readJestReport(scratch, checkout) {
  const files = readJson(join(scratch, "report.json"))?.testResults ?? [];
  const counts = {};
  const failed = files.flatMap((file) => {
    const path = relative(checkout, file.name);
    counts[path] = (counts[path] ?? 0) + file.assertionResults.length;
    const cases = file.assertionResults.filter((test) => test.status === "failed");
    return file.status === "failed" && cases.length === 0 ? [path] : cases.map((test) => `${path}::${test.fullName}`);
  });
  return { failed, counts };
}

const RUNNERS = {
  pytest: {
    command: (scratch) => `.venv/bin/python -m pytest -q --tb=no -o cache_dir=${scratch}`,
    bail: (count) => [`--maxfail=${count}`],
    read: (scratch) => ({ failed: Object.keys(readJson(join(scratch, "v/cache/lastfailed")) ?? {}) }),
  },
  jest: {
    command: (scratch) =>
      `node_modules/.bin/jest -i --env=node --coverage=false --json --outputFile=${scratch}/report.json`,
    // Jest writes no report when it stops early.
    bail: () => [],
    read: readJestReport,
  },
  vitest: {
    command: (scratch) =>
      `node_modules/.bin/vitest run --maxWorkers=1 --testTimeout=60000 --coverage.enabled=false --reporter=json --outputFile=${scratch}/report.json`,
    bail: (count) => [`--bail=${count}`],
    read: readJestReport,
  },
};

/** Wall and CPU seconds of a command and its children. A fault can loop for ever, so both are limited. */
export function timed(command, { cwd, env, cpuLimit = 600 }) {
  const script = `ulimit -t ${cpuLimit} -d 6000000; TIMEFORMAT='%R %U %S'; time timeout -s KILL ${cpuLimit * 40} "$@" 2>/dev/null`;
  const { status, stdout, stderr } = spawnSync("bash", ["-c", script, "timed", ...command], {
    cwd,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  const [wall, user, system] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return { status, stdout, wall, cpu: user + system };
}

export function runSuite(checkout, subject, args = [], { bail, ...options } = {}) {
  const scratch = mkdtempSync(join(tmpdir(), "selection-bench-"));
  try {
    const runner = RUNNERS[subject.runner];
    const command = [...runner.command(scratch).split(" "), ...(bail ? runner.bail(bail) : []), ...args];
    const run = timed(command, { cwd: checkout, ...options });
    return { ...run, ...runner.read(scratch, checkout) };
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/** Failures that the clean checkout does not have. A run that hangs or crashes without naming one counts as "*". */
export function newFailures(run, baseline) {
  const failed = run.failed.filter((id) => !baseline.failed.includes(id));
  return run.status !== 0 && run.failed.length === 0 ? ["*"] : failed;
}

export const cpuLimitFor = (baseline) => Math.ceil(baseline.cpu * 2 + 5);
