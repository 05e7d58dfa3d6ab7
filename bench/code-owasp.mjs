// Scores `sentinel audit` on a checkout of OWASP-Benchmark/BenchmarkPython: node bench/code-owasp.mjs CHECKOUT [--misses]
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { measureAudit } from "./code/measure.mjs";

const [checkout, flag] = process.argv.slice(2);
const { findings } = measureAudit(checkout);

const answers = readdirSync(checkout).find((name) => /^expectedresults.*\.csv$/.test(name));
const cases = readFileSync(join(checkout, answers), "utf8")
  .split(/\r?\n/)
  .filter((row) => row && !row.startsWith("#"))
  .map((row) => row.split(","))
  .map(([name, category, real, cwe]) => ({ name, category, real: real === "true", cwe: `CWE-${cwe}` }));

function score(label, reported) {
  const flagged = new Set(reported.map(({ file, cwe }) => `${basename(file, ".py")} ${cwe}`));
  const isFlagged = ({ name, cwe }) => flagged.has(`${name} ${cwe}`);
  const percent = (some) => (100 * some.filter(isFlagged).length) / some.length;
  const rows = [...new Set(cases.map(({ category }) => category))].sort().map((category) => {
    const own = cases.filter((each) => each.category === category);
    const [found, false_alarms] = [true, false].map((real) => percent(own.filter((each) => each.real === real)));
    return {
      category,
      cases: own.length,
      found: Math.round(found),
      false_alarms: Math.round(false_alarms),
      score: found - false_alarms,
    };
  });
  console.table(rows.map((row) => ({ ...row, score: Math.round(row.score) })));
  console.log(`${label}: ${(rows.reduce((sum, row) => sum + row.score, 0) / rows.length).toFixed(1)}`);
  return cases.filter((each) => isFlagged(each) !== each.real);
}

const misses = score("All findings", findings);
score(
  "High and critical alone",
  findings.filter(({ severity }) => severity === "high" || severity === "critical"),
);
if (flag === "--misses")
  for (const { name, category, real } of misses) console.log(name, category, real ? "missed" : "false alarm");
