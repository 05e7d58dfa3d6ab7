// Usage: node bench/code-sample.mjs [--count N] CHECKOUT...
// Audits each checkout's HEAD, and prints N (50) of all their high and critical findings, drawn by chance, to be read.
// The draw is by a hash of each finding's fingerprint, so it is the same on every run. Advisories are left out.
import { createHash } from "node:crypto";
import { parseArgs } from "node:util";
import { measureReview, withEmptyCache } from "./code/measure.mjs";

const { values, positionals } = parseArgs({
  options: { count: { type: "string", default: "50" } },
  allowPositionals: true,
});
if (positionals.length === 0) throw new Error("Name a checkout.");

const serious = positionals.flatMap((checkout) => {
  const audit = (cache) => measureReview(["audit", checkout, "--head", "HEAD"], cache);
  const { findings } = process.env.SENTINEL_CACHE_DIR ? audit(process.env.SENTINEL_CACHE_DIR) : withEmptyCache(audit);
  const own = findings.filter(
    ({ severity, category }) => ["high", "critical"].includes(severity) && category !== "cve",
  );
  console.log(`${checkout}: ${own.length} high or critical, of ${findings.length}`);
  return own.map((finding) => ({
    ...finding,
    checkout,
    lot: createHash("sha256").update(finding.fingerprint).digest(),
  }));
});

const drawn = serious.sort((a, b) => Buffer.compare(a.lot, b.lot)).slice(0, Number(values.count));
for (const { checkout, severity, rule, file, line_start, explanation, frame, flow = [] } of drawn) {
  console.log(`\n${checkout} ${file}:${line_start} ${severity} ${rule}\n  ${explanation}`);
  console.log(`  > ${frame?.lines[line_start - frame.first_line]?.trim().slice(0, 200)}`);
  for (const step of flow) console.log(`    ${step.file}:${step.line} ${step.note}`);
}
