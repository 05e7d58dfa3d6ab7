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

// Without the last, each commit starts one more process, which finds nothing to tidy.
const SETTINGS = ["user.name=Test", "user.email=test@example.com", "maintenance.auto=false"].flatMap((setting) => [
  "-c",
  setting,
]);

function runnerIn(cwd: string) {
  const env = { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  return (program: string, args: string[]) =>
    execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
}

export function gitIn(dir: string) {
  const run = runnerIn(dir);
  return (...args: string[]) => run("git", [...SETTINGS, ...args]);
}

/** A real repository: `base` is committed on main and `head`, if given, on the checked-out branch `change`. */
export function tempRepo({ base = {}, head }: { base?: Files; head?: Files } = {}) {
  const dir = tempDir();
  const write = (files: Files) => writeFiles(dir, files);
  // One shell for all the steps: a test's process is large, so forking it costs more than git's work does.
  const commitAfter = (step: string, files: Files, message = "Change") => {
    write(files);
    const record = `git add --all && git ${SETTINGS.join(" ")} commit --quiet --allow-empty --message "$1"`;
    return runnerIn(dir)("sh", ["-c", `${step} && ${record} && git rev-parse HEAD`, "sh", message]);
  };
  const commit = (files: Files, message?: string) => commitAfter("true", files, message);
  const baseSha = commitAfter("git init --quiet --template= --initial-branch=main", base, "Base");
  const headSha = head ? commitAfter("git checkout --quiet -b change", head) : baseSha;
  return { dir, git: gitIn(dir), write, commit, baseSha, headSha };
}
export type TempRepo = ReturnType<typeof tempRepo>;
