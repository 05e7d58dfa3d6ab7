import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const git = (clone, ...args) => execFileSync("git", ["-C", clone, ...args], { encoding: "utf8", maxBuffer: 1 << 28 });

export function hasCommits(clone, commits) {
  const trees = commits.map((commit) => `${commit}^{tree}`);
  return spawnSync("git", ["-C", clone, "rev-parse", ...trees]).status === 0;
}

export const countFiles = (clone, commit) => git(clone, "ls-tree", "-r", "--name-only", commit).split("\n").length - 1;

function absentFiles(clone, commit) {
  const entries = git(clone, "ls-tree", "-r", "--long", "-z", commit).split("\0");
  return entries
    .filter((entry) => entry.split("\t")[0].endsWith(" BAD"))
    .map((entry) => entry.slice(entry.indexOf("\t") + 1));
}

function commitWithout(clone, commit, files, parents) {
  const folder = mkdtempSync(join(tmpdir(), "sentinel-bench-"));
  const env = { ...process.env, GIT_INDEX_FILE: join(folder, "index") };
  // The same name and date each time give the same commit.
  for (const role of ["AUTHOR", "COMMITTER"]) {
    env[`GIT_${role}_NAME`] = "bench";
    env[`GIT_${role}_EMAIL`] = "bench@example.com";
    env[`GIT_${role}_DATE`] = "2020-01-01T00:00:00Z";
  }
  const run = (args, input) => execFileSync("git", ["-C", clone, ...args], { env, input, encoding: "utf8" }).trim();
  try {
    run(["read-tree", commit]);
    run(["update-index", "--force-remove", "-z", "--stdin"], files.map((file) => `${file}\0`).join(""));
    return run(["commit-tree", "--no-gpg-sign", run(["write-tree"]), ...parents.flatMap((id) => ["-p", id])], commit);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * Mirrors often lack their largest files, and Sentinel refuses a tree that it cannot read. Such a case gets two new
 * commits in the clone, without those files and without history.
 */
export function readableCommits(clone, { before, fix }) {
  const absent = [...new Set([before, fix].flatMap((commit) => absentFiles(clone, commit)))];
  if (absent.length === 0) return { before, fix, absent };
  const first = commitWithout(clone, before, absent, []);
  return { before: first, fix: commitWithout(clone, fix, absent, [first]), absent };
}

/** The file's name after the fix. */
function renamed(clone, before, fix, file) {
  const fields = git(clone, "diff", "--find-renames", "--diff-filter=R", "--name-status", "-z", before, fix).split(
    "\0",
  );
  const index = fields.findIndex((field, at) => at % 3 === 1 && field === file);
  return index < 0 ? file : fields[index + 1];
}

/** Where a place lies after the fix. It takes in whatever replaced its lines. */
export function placeAfter(clone, { before, fix }, { file, first, last }) {
  const name = renamed(clone, before, fix, file);
  const diff = git(clone, "diff", "--find-renames", "--no-color", "--unified=0", before, fix, "--", file, name);
  const hunks = diff
    .split("\n")
    .filter((line) => line.startsWith("@@ "))
    .map((line) => line.split(" ").slice(1, 3).map(readRange));
  const move = (line, edge) => {
    const hunk = hunks.findLast(([old]) => old.first <= line);
    if (!hunk) return line;
    const [old, now] = hunk;
    return line <= old.last ? now[edge] : line + now.last - old.last;
  };
  return { file: name, first: move(first, "first"), last: move(last, "last") };
}

/** `-12,3` of a hunk's header. git gives an empty range as the line before it. */
function readRange(text) {
  const [start, count = 1] = text.slice(1).split(",").map(Number);
  const first = count === 0 ? start + 1 : start;
  return { first, last: first + count - 1 };
}
