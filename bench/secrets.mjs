// The secret scan and the masker on prepared repositories, beside gitleaks where it is on the PATH.
//   node bench/secrets.mjs [--history] [--list] [--alone] REPO...
// Without --history it scans the tree at HEAD; with it, every commit since the first. --list prints each finding,
// and --alone leaves gitleaks out.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { openRepository } from "../dist/git/repository.js";
import { openWorkspace } from "../dist/tools/change/workspace.js";
import { scanHistory, scanSecrets } from "../dist/tools/review/secrets/index.js";
import { secretMasker } from "../dist/tools/review/secrets/masker.js";

const options = { history: { type: "boolean" }, list: { type: "boolean" }, alone: { type: "boolean" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const hasGitleaks = !values.alone && spawnSync("gitleaks", ["version"]).status === 0;

/** CPU seconds of this process and of the children that it has waited for (Linux). */
function cpuSeconds() {
  const ticks = readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ").slice(11, 15);
  return ticks.reduce((sum, count) => sum + Number(count), 0) / 100;
}

async function measured(work) {
  const start = cpuSeconds();
  const findings = await work();
  return { findings, seconds: (cpuSeconds() - start).toFixed(2) };
}

async function sentinel(workspace) {
  const context = { workspace, inputs: { settings: { exclude_globs: [] } } };
  const changes = await workspace.changes();
  return measured(async () => {
    const mask = await secretMasker(workspace);
    for (const { path } of changes) mask(path);
    const results = await Promise.all([scanSecrets(context, changes), scanHistory(context)]);
    return results.flatMap((result) => result.findings);
  });
}

function gitleaks(repo) {
  const [tree, report] = [join(repo.tempDir, "files"), join(repo.tempDir, "report.json")];
  if (!values.history) {
    mkdirSync(tree);
    execFileSync("sh", ["-c", 'git archive HEAD | tar -x -C "$0"', tree], { cwd: repo.root });
  }
  const target = values.history ? ["git", "--log-opts=HEAD", repo.root] : ["dir", tree];
  return measured(() => {
    execFileSync("gitleaks", [...target, "--exit-code=0", "--report-path", report], { stdio: "ignore" });
    const leaks = JSON.parse(readFileSync(report, "utf8"));
    // In a history gitleaks reports a value again at each commit that writes it; Sentinel reports it once.
    const distinct = values.history ? [...new Map(leaks.map((leak) => [leak.Secret, leak])).values()] : leaks;
    return distinct.map((leak) => ({
      rule: leak.RuleID,
      file: leak.File.replace(`${tree}/`, ""),
      line_start: leak.StartLine,
      commit: leak.Commit,
    }));
  });
}

function list(who, findings) {
  for (const { severity = "", rule, file, line_start, commit } of values.list ? findings : []) {
    console.error(`${who} ${severity} ${rule} ${commit?.slice(0, 10) || "HEAD"}:${file} ${line_start}`);
  }
}

console.log("| Repository | Files | Critical | Medium | CPU, s | gitleaks findings | gitleaks CPU, s |");
console.log("|---|---|---|---|---|---|---|");
for (const dir of positionals) {
  const repo = await openRepository(dir);
  const commits = async (...args) => (await repo.git(["rev-list", ...args, "HEAD"])).toString().trim().split("\n");
  const base = values.history ? (await commits("--max-parents=0")).at(-1) : repo.emptyTree;
  const workspace = await openWorkspace(repo, { base, head: (await commits("-1"))[0], withPatches: false });
  const own = await sentinel(workspace);
  const peer = hasGitleaks ? await gitleaks(repo) : undefined;
  list("sentinel", own.findings);
  list("gitleaks", peer?.findings ?? []);
  const count = (severity) => own.findings.filter((finding) => finding.severity === severity).length;
  const cells = [basename(dir), workspace.head.files.size, count("critical"), count("medium"), own.seconds];
  console.log(`| ${[...cells, peer?.findings.length ?? "not run", peer?.seconds ?? "not run"].join(" | ")} |`);
  await repo.close();
}
