// Usage: node bench/code-cache.mjs [--last N] CHECKOUT...
// Checks each recent commit, oldest first, with the flows cached from the commits before it, and again with none.
// Fails if the findings ever differ. What is cached of parsing is kept on both sides: it depends on one file alone.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { measureReview } from "./code/measure.mjs";

const { values, positionals } = parseArgs({
  options: { last: { type: "string", default: "200" } },
  allowPositionals: true,
});
if (positionals.length === 0) throw new Error("Name a checkout.");

function dropFlows(cache) {
  const root = join(cache, "parse");
  const names = existsSync(root) ? readdirSync(root).filter((name) => name.startsWith("flows")) : [];
  for (const name of names) rmSync(join(root, name), { recursive: true });
  return names.length;
}

/** Prints the findings that only one side has, in any detail, and returns how many there are. */
function differences(commit, sides) {
  const texts = Object.values(sides).map(({ findings }) => new Set(findings.map((finding) => JSON.stringify(finding))));
  const rows = Object.keys(sides).flatMap((side, at) =>
    [...texts[at]]
      .filter((text) => !texts[1 - at].has(text))
      .map((text) => `  ${commit.slice(0, 10)} only ${side}: ${text}`),
  );
  for (const row of rows) console.log(row);
  return rows.length;
}

function compare(dir, scratch) {
  const [warmCache, coldCache] = [join(scratch, "warm"), join(scratch, "cold")];
  const log = ["log", "--first-parent", "--min-parents=1", `-${values.last}`, "--reverse", "--format=%H %P"];
  const commits = execFileSync("git", log, { cwd: dir, encoding: "utf8" }).split("\n").filter(Boolean);
  const tally = {
    commits: commits.length,
    "with flows": 0,
    findings: 0,
    differing: 0,
    "cached cpu_s": 0,
    "cold cpu_s": 0,
  };
  for (const [head, base] of commits.map((line) => line.split(" "))) {
    const check = ["check", dir, "--base", base, "--head", head, "--no-tests"];
    const sides = { cached: measureReview(check, warmCache), cold: measureReview(check, coldCache) };
    if (dropFlows(coldCache) > 0) tally["with flows"]++;
    if (differences(head, sides) > 0) tally.differing++;
    tally.findings += sides.cold.findings.length;
    for (const [side, { cpu_s }] of Object.entries(sides)) tally[`${side} cpu_s`] += cpu_s;
  }
  if (tally["with flows"] === 0) throw new Error(`No check of ${dir} cached any flows, so nothing was compared.`);
  if (tally.differing > 0) process.exitCode = 1;
  return Object.fromEntries(Object.entries(tally).map(([name, value]) => [name, Math.round(value)]));
}

const tallies = {};
for (const dir of positionals) {
  const scratch = mkdtempSync(join(tmpdir(), "sentinel-bench-"));
  try {
    tallies[dir] = compare(dir, scratch);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
console.table(tallies);
