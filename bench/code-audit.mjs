// Usage: node bench/code-audit.mjs CHECKOUT [BANDIT_BINARY]
// Times a cold audit of the commit before HEAD, then an audit of HEAD with that cache, and lists the worst findings.
import { execFileSync } from "node:child_process";
import { measureCommand, measureReview, withEmptyCache } from "./code/measure.mjs";

const [checkout, bandit] = process.argv.slice(2);
if (!checkout) throw new Error("Name a checkout with two commits or more.");
const audit = (head, cache) => measureReview(["audit", checkout, "--head", head], cache);
const [first, second] = withEmptyCache((cache) => [audit("HEAD^", cache), audit("HEAD", cache)]);
const rowOf = ({ findings, ...cost }) => ({ ...cost, findings: findings.length });
const rows = { "sentinel, cold": rowOf(first), "sentinel, one commit later": rowOf(second) };
if (bandit) {
  const { stdout, ...cost } = measureCommand(bandit, ["--recursive", "--quiet", "--format", "json", checkout]);
  rows.bandit = { ...cost, findings: JSON.parse(stdout).results.length };
}

console.table(rows);
const share = (part, whole, measure) => (part[measure] / whole[measure]).toFixed(2);
if (bandit) console.log(`Share of Bandit's wall time: ${share(first, rows.bandit, "wall_s")}`);
console.log(`The later commit:${execFileSync("git", ["-C", checkout, "diff", "--shortstat", "HEAD^", "HEAD"])}`.trim());
console.log(
  `Its audit's share of the first: ${share(second, first, "wall_s")} of the wall time, ${share(second, first, "cpu_s")} of the CPU time`,
);
for (const { severity, rule, file, line_start } of second.findings) {
  if (severity === "high" || severity === "critical") console.log(`${severity} ${rule} ${file}:${line_start}`);
}
