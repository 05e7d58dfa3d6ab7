// Usage: node bench/git-client.mjs FOLDER
// Compares git/command.ts with simple-git, which `npm install --prefix FOLDER simple-git` has put in FOLDER.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { runGit } from "../dist/git/command.js";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Name a folder in which simple-git is installed.");
const loading = performance.now();
const { simpleGit } = createRequire(resolve(folder, "index.js"))("simple-git");
console.log(`simple-git loads in ${Math.round(performance.now() - loading)} ms.`);

const cwd = mkdtempSync(join(tmpdir(), "sentinel-bench-"));
const LATIN_1 = Buffer.from("café\n", "latin1");
writeFileSync(join(cwd, "latin.txt"), LATIN_1);
const identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"];
for (const args of [["init"], ["add", "."], [...identity, "commit", "-m", "One"]])
  execFileSync("git", args, { cwd, stdio: "ignore" });

const CLIENTS = {
  "command.ts": (args, { env, signal } = {}) => runGit(args, { cwd, env, signal }),
  "simple-git": async (args, { env = {}, signal } = {}) => {
    const allowed = { allowEnvironment: Object.keys(env), allowConfig: ["core.hooksPath"] };
    const git = simpleGit({ baseDir: cwd, abort: signal, ...allowed });
    return Buffer.from(await git.env({ PATH: process.env.PATH, ...env }).raw(args));
  },
};

async function medianMs(work) {
  const times = [];
  for (let run = 0; run < 41; run++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return `${times.sort((a, b) => a - b)[20].toFixed(1)} ms`;
}
const ends = (work) =>
  work.then(
    () => "succeeds",
    () => "throws",
  );

const CHECKS = {
  "a call with output": (git) => medianMs(() => git(["rev-parse", "HEAD"])),
  "a call with none": (git) => medianMs(() => git(["diff", "--name-only", "HEAD", "HEAD"])),
  "a failure with no message": (git) => ends(git(["rev-parse", "--verify", "--quiet", "missing"])),
  "a patch in Latin-1": async (git) => ((await git(["log", "--patch"])).includes(LATIN_1) ? "intact" : "altered"),
  "an aborted call": (git) => {
    const stop = new AbortController();
    const call = git(["rev-parse", "HEAD"], { signal: stop.signal });
    stop.abort();
    return ends(call);
  },
  "a variable of git's": (git) => ends(git(["status"], { env: { GIT_INDEX_FILE: join(cwd, ".git/index") } })),
  "a setting with -c": (git) => ends(git(["-c", "core.hooksPath=/dev/null", "status"])),
};

const table = {};
for (const [check, measure] of Object.entries(CHECKS)) {
  table[check] = {};
  for (const [name, git] of Object.entries(CLIENTS)) table[check][name] = await measure(git);
}
console.table(table);
rmSync(cwd, { recursive: true });
