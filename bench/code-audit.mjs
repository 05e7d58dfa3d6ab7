// Times a cold audit beside Bandit, and lists its worst findings: node bench/code-audit.mjs CHECKOUT BANDIT_BINARY
import { measureAudit, measureCommand } from "./code/measure.mjs";

const [checkout, bandit] = process.argv.slice(2);
const { findings, ...ours } = measureAudit(checkout);
const { stdout, ...theirs } = measureCommand(bandit, ["--recursive", "--quiet", "--format", "json", checkout]);

console.table({
  sentinel: { ...ours, findings: findings.length },
  bandit: { ...theirs, findings: JSON.parse(stdout).results.length },
});
console.log(`Share of Bandit's wall time: ${(ours.wall_s / theirs.wall_s).toFixed(2)}`);
for (const { severity, rule, file, line_start } of findings) {
  if (severity === "high" || severity === "critical") console.log(`${severity} ${rule} ${file}:${line_start}`);
}
