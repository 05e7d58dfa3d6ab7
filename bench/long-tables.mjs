// Audits one source file that holds a 3.8 MiB table of constants, in several shapes: node bench/long-tables.mjs
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { measureAudit } from "./code/measure.mjs";

const BYTES = 3.8 * 1024 * 1024;
const TABLES = {
  "digits.js": ["module.exports = [", "1,", "];"],
  "records.ts": ["export default [\n", '  { id: 12, name: "a b", tags: ["c", null] },\n', "];"],
  "commented.py": ["TABLE = [\n", "    (0x41, 'M', -1.5),  # a letter's row\n", "]"],
  "bytes.go": ["package a\nvar table = []byte{\n", "\t0x1f, 0x8b, 0x08, 0x00, // 4 bytes\n", "}"],
  "Table.java": ["class Table { static long[] rows = {\n", "1L, -2L, 3L,\n", "}; }"],
};

function audit(name, [opening, row, closing]) {
  const dir = mkdtempSync(join(tmpdir(), "sentinel-bench-"));
  execFileSync("git", ["init", "--quiet", dir]);
  writeFileSync(join(dir, name), `${opening}${row.repeat(BYTES / row.length)}${closing}\n`);
  const { findings: _, ...cost } = measureAudit(dir);
  rmSync(dir, { recursive: true });
  return { name, ...cost };
}

console.table(Object.entries(TABLES).map(([name, table]) => audit(name, table)));
