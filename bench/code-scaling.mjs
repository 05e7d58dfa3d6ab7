// Usage: node bench/code-scaling.mjs [--size N] [WORD]
// Audits generated services at two sizes, one ten times the other. WORD keeps only the shapes with it in their names.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { measureAudit } from "./code/measure.mjs";
import { callChain, flaskRoutes, javaHandlers } from "./code/services.mjs";

const { values, positionals } = parseArgs({
  options: { size: { type: "string", default: "200" } },
  allowPositionals: true,
});

const SHAPES = {
  "many Python files": (size) => flaskRoutes(size, 5),
  "one long Python file": (size) => flaskRoutes(1, 4 * size),
  "Java handlers that share helper classes": javaHandlers,
  "a call chain in one file": (size) => callChain(size, size),
  "a call chain across files": (size) => callChain(size, 5),
};

function audit({ files, holes }) {
  const dir = mkdtempSync(join(tmpdir(), "sentinel-bench-"));
  try {
    for (const [path, text] of files) {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      writeFileSync(join(dir, path), text);
    }
    const git = (...args) =>
      execFileSync("git", ["-C", dir, "-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args]);
    git("init", "--quiet");
    git("add", "--all");
    git("commit", "--quiet", "--message", "Add the service");
    const { findings, ...cost } = measureAudit(dir);
    // A sink is also reported, with no flow, where the input was lost on the way.
    const traced = findings.filter(({ cwe, flow }) => cwe === "CWE-89" && flow?.length > 0).length;
    return { files: files.length, holes, traced, ...cost };
  } finally {
    rmSync(dir, { recursive: true });
  }
}

for (const [name, make] of Object.entries(SHAPES).filter(([name]) => name.includes(positionals[0] ?? ""))) {
  const [small, large] = [1, 10].map((factor) => audit(make(factor * Number(values.size))));
  const growth = (measure) => `${(large[measure] / small[measure]).toFixed(1)}x`;
  console.log(name);
  console.table({ small, large });
  console.log(`Ten times the size: ${growth("wall_s")} the wall time, ${growth("cpu_s")} the CPU time\n`);
  if ([small, large].some(({ holes, traced }) => traced !== holes)) {
    console.log("These times do not count: the traced holes are not the planted ones.\n");
    process.exitCode = 1;
  }
}
