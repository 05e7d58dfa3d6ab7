// Audits generated services of two sizes, as many files and as one long file: node bench/code-scaling.mjs
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { measureAudit } from "./code/measure.mjs";

const HEADER = "from flask import Flask, request\napp = Flask(__name__)\n";
const HOLE_EVERY = 100;

const route = (at) => `
def find_${at}(name, limit):
    if limit > 100:
        limit = 100
    query = "SELECT * FROM items_${at} WHERE name = " + ${at % HOLE_EVERY === 0 ? "name" : '"?"'}
    return db.execute(query, (name, limit))

@app.route("/items/${at}")
def items_${at}():
    rows = []
    for name in request.args.getlist("name"):
        rows.extend(find_${at}(name.strip(), int(request.args["limit"])))
    return {"rows": rows}
`;

function audit(files, routesInEach) {
  const dir = mkdtempSync(join(tmpdir(), "sentinel-bench-"));
  for (let file = 0; file < files; file++) {
    const routes = Array.from({ length: routesInEach }, (_, at) => route(file * routesInEach + at));
    writeFileSync(join(dir, `views_${file}.py`), HEADER + routes.join(""));
  }
  const git = (...args) =>
    execFileSync("git", ["-C", dir, "-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args]);
  git("init", "--quiet");
  git("add", "--all");
  git("commit", "--quiet", "--message", "Add the service");
  const { findings, ...cost } = measureAudit(dir);
  rmSync(dir, { recursive: true });
  const found = findings.filter(({ cwe }) => cwe === "CWE-89").length;
  if (found !== (files * routesInEach) / HOLE_EVERY) throw new Error(`${found} of the planted holes were found.`);
  return { files, routes: files * routesInEach, ...cost };
}

for (const [small, large] of [
  [audit(200, 5), audit(2000, 5)],
  [audit(1, 800), audit(1, 8000)],
]) {
  console.table([small, large]);
  console.log(
    `Ten times the size: ${(large.wall_s / small.wall_s).toFixed(1)}x the wall time, ${(large.cpu_s / small.cpu_s).toFixed(1)}x the CPU time`,
  );
}
