import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** Contents by path; null deletes the file. */
export type Files = Record<string, string | Buffer | null>;

/** A folder that is removed when the test ends. */
export function tempDir(files: Files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "sentinel-test-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
  writeFiles(dir, files);
  return dir;
}

export function writeFiles(dir: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    const target = join(dir, path);
    if (content === null) rmSync(target, { recursive: true });
    else {
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, content);
    }
  }
}

export function gitIn(dir: string) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const env = { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  return (...args: string[]) =>
    execFileSync("git", [...identity, ...args], { cwd: dir, env, encoding: "utf8", stdio: "pipe" }).trim();
}

/** A real repository: `base` is committed on main and `head`, if given, on the checked-out branch `change`. */
export function tempRepo({ base = {}, head }: { base?: Files; head?: Files } = {}) {
  const dir = tempDir();
  const git = gitIn(dir);
  const write = (files: Files) => writeFiles(dir, files);
  const commit = (files: Files, message = "Change") => {
    write(files);
    git("add", "--all");
    git("commit", "--quiet", "--allow-empty", "--message", message);
    return git("rev-parse", "HEAD");
  };
  git("init", "--quiet", "--template=", "--initial-branch=main");
  const baseSha = commit(base, "Base");
  if (head) git("checkout", "--quiet", "-b", "change");
  const headSha = head ? commit(head) : baseSha;
  return { dir, git, write, commit, baseSha, headSha };
}
export type TempRepo = ReturnType<typeof tempRepo>;
