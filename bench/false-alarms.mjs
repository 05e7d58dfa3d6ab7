// Usage: node bench/false-alarms.mjs CLONE INSTALL_COMMAND [COMMITS] [ONLY...]
// Checks each of the last first-parent commits with its tests, as a CI job would: it checks the commit out, runs the
// project's own install command, and runs `check` against the parent. Merged commits should promote, so each one that
// does not is printed with its causes, for someone to judge. The clone's working tree is changed. ONLY limits the run
// to the commits that start so. A commit whose own install fails is checked all the same, and marked. Each run document
// is kept in the clone's `.git/false-alarms/`.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const BINARY = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const [cwd, install, count = "50", ...only] = process.argv.slice(2);
if (!cwd || !install) throw new Error("Name a clone, and the command that installs its packages.");
const git = (...args) => execFileSync("git", args, { cwd, encoding: "utf8" }).trim();

const commits = git("rev-list", "--first-parent", "--reverse", `--max-count=${count}`, "origin/HEAD")
  .split("\n")
  .filter((commit) => only.length === 0 || only.some((start) => commit.startsWith(start)));
const documents = join(git("rev-parse", "--absolute-git-dir"), "false-alarms");
mkdirSync(documents, { recursive: true });
const tally = { promote: 0, hold: 0, escalate: 0, "could not run": 0, tests: 0, excused: 0 };
for (const commit of commits) {
  git("checkout", "--quiet", "--force", "--detach", commit);
  const installed = spawnSync(install, { cwd, shell: true, encoding: "utf8" });
  if (installed.status !== 0) console.log(commit.slice(0, 8), "does not install:", installed.stderr.trim());
  const started = performance.now();
  const args = [BINARY, "check", "--base", `${commit}^`, "--head", commit, "--format", "json"];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 30 });
  const label = `${commit.slice(0, 8)} ${Math.round((performance.now() - started) / 1000)} s`;
  if (status === 2) {
    tally["could not run"]++;
    console.log(label, stderr.trim());
    continue;
  }
  writeFileSync(join(documents, `${commit.slice(0, 8)}.json`), stdout);
  const { decision, test_results: results } = JSON.parse(stdout);
  const cases = results?.cases ?? [];
  const excused = cases.filter((test) => test.excused).length;
  tally[decision.decision]++;
  tally.tests += cases.length;
  tally.excused += excused;
  console.log(label, decision.decision, `${cases.length} tests, ${excused} excused`);
  for (const { id, evidence_ref } of decision.guards) console.log(`  ${id}: ${evidence_ref.slice(0, 600)}`);
}
console.log(tally);
