import { chmodSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { straightLine, writeCommit } from "../../../src/git/commits.ts";
import { currentBranch, defaultBranch, findCommit } from "../../../src/git/refs.ts";
import { openRepository } from "../../../src/git/repository.ts";
import { readTree } from "../../../src/git/tree.ts";
import { gitShim } from "../../support/git-shim.ts";
import { gitIn, tempDir, tempRepo } from "../../support/repo.ts";

async function open(dir: string, forOneRun = true) {
  const repo = await openRepository(dir, undefined, { forOneRun });
  onTestFinished(() => repo.close());
  return repo;
}

test.each(["sha1", "sha256"])("lists a %s tree as git does, and writes a commit that git reads", async (format) => {
  const dir = tempDir({ "a b/é.py": "1\n", "a b.py": "", "a/same/x": "22", "b/same/x": "22", run: "#!" });
  const git = gitIn(dir);
  symlinkSync("run", join(dir, "link"));
  chmodSync(join(dir, "run"), 0o755);
  git("init", "--quiet", `--object-format=${format}`);
  git("add", "--all");
  git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(format === "sha1" ? 40 : 64)},module`);
  git("commit", "--quiet", "--message", "First");

  const repo = await open(dir);
  const { files, links } = await readTree(repo, "HEAD");
  const rows = [...files.values(), ...links.values()].map(
    ({ mode, blob, size, path }) => `${mode} ${blob} ${size}\t${path}`,
  );
  const listed = git("-c", "core.quotePath=false", "ls-tree", "-r", "-l", "HEAD").replace(
    / (blob|commit)| +(?= )/g,
    "",
  );
  expect(rows.toSorted()).toEqual(listed.replace(" -\t", " 0\t").split("\n").toSorted());

  const text = `tree ${git("rev-parse", "HEAD^{tree}")}\nauthor A <> 0 +0000\ncommitter A <> 0 +0000\n\nCafé\n`;
  expect(`${await repo.git(["cat-file", "commit", await writeCommit(repo, text)])}`).toBe(text);
});

test.each([
  ["one process", "", 1],
  ["a git without --batch-command", '[ "$2" = --batch-command ] && exit 129', 3],
])("reads empty, large and missing objects through %s", async (_, before, processes) => {
  const large = "0123456789\n".repeat(50_000);
  const { dir, baseSha } = tempRepo({ base: { empty: "", large, last: "no line break" } });
  const calls = gitShim(before);
  const repo = await open(dir);
  const tree = await readTree(repo, baseSha);
  const texts = await Promise.all(["empty", "large", "last", "none"].map((path) => tree.text(path)));
  expect(texts).toEqual(["", large, "no line break", undefined]);
  expect((await repo.objects.contents("1".repeat(40))).type).toBe("missing");
  await expect(readTree(repo, "1".repeat(40))).rejects.toThrow("not a tree object");
  expect(calls().filter((call) => call.startsWith("cat-file"))).toHaveLength(processes);
});

test("when git stops, its reason is the error, and the next question starts it again", async () => {
  const { dir, baseSha } = tempRepo();
  const repo = await open(dir);
  await expect(repo.objects.info("main@{upstream}")).rejects.toThrow("no upstream configured");
  expect(await findCommit(repo, "main")).toBe(baseSha);
});

test("a commit that was missing is found once it has arrived", async () => {
  const [ours, theirs] = [tempRepo(), tempRepo({ base: { a: "1" } })];
  const repo = await open(ours.dir);
  expect(await findCommit(repo, theirs.baseSha)).toBeUndefined();
  ours.git("-c", "fetch.unpackLimit=1", "fetch", "--quiet", theirs.dir, "main:theirs");
  expect([await findCommit(repo, theirs.baseSha), await findCommit(repo, "theirs")]).toEqual([
    theirs.baseSha,
    theirs.baseSha,
  ]);
});

test.runIf(existsSync("/proc/self"))("git is not left waiting on a repository that nobody closes", async () => {
  const [{ dir }, pidFile] = [tempRepo(), join(tempDir(), "pid")];
  gitShim(`echo $$ > ${pidFile}`);
  await findCommit(await open(dir, false), "main");
  const pid = readFileSync(pidFile, "utf8").trim();
  await vi.waitFor(() => expect(existsSync(`/proc/${pid}`)).toBe(false), 10_000);
});

const REMOTE = "update-ref refs/remotes/origin/live HEAD";
test.each([
  ["a branch", [], "main", "refs/heads/main"],
  ["a detached head", ["checkout --quiet --detach"], undefined, "refs/heads/main"],
  ["a branch with no commit", ["checkout --quiet --orphan new"], "new", "refs/heads/main"],
  ["a branch named like a tag", ["tag main"], "heads/main", "refs/heads/main"],
  ["a sole branch of any name", ["branch --move sha1"], "sha1", "refs/heads/sha1"],
  [
    "a declared default",
    [REMOTE, "symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/live"],
    "main",
    "refs/remotes/origin/live",
  ],
  [
    "a declared default that is gone",
    ["symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/gone"],
    "main",
    "refs/heads/main",
  ],
  ["an origin/HEAD that declares nothing", ["update-ref refs/remotes/origin/HEAD HEAD"], "main", "refs/heads/main"],
  ["a bare repository", ["config core.bare true"], "main", "refs/heads/main"],
])("the refs read at opening are git's own answers, for %s", async (_, steps, branch, ref) => {
  const { dir, git } = tempRepo();
  for (const step of steps) git(...step.split(" "));
  for (const repo of [await open(dir), await open(dir, false)]) {
    expect([await currentBranch(repo), (await defaultBranch(repo))?.ref]).toEqual([branch, ref]);
  }
});

test("only commits without a merge, that lead to the base, are a straight line", async () => {
  const { dir, git, commit, baseSha, headSha } = tempRepo({ head: { a: "1" } });
  const second = commit({ a: "2" }, `Second\n\nparent ${baseSha}`);
  git("checkout", "--quiet", "main");
  const moved = commit({ b: "1" });
  git("merge", "--quiet", "--no-edit", "change");
  const repo = await open(dir);
  expect(await straightLine(repo, baseSha, second)).toEqual([second, headSha]);
  expect(await straightLine(repo, second, second)).toEqual([]);
  expect(await straightLine(repo, moved, second)).toBeUndefined();
  expect(await straightLine(repo, moved, git("rev-parse", "HEAD"))).toBeUndefined();
  writeFileSync(join(dir, ".git/shallow"), `${second}\n`);
  expect(await straightLine(await open(dir), baseSha, second)).toBeUndefined();
});
