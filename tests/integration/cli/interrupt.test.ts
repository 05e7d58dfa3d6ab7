import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../../src/config/package.ts";
import { BINARY } from "../../support/cli.ts";
import { tempDir, tempRepo } from "../../support/repo.ts";

/** Sends `signal` once the test's process has written its id, and waits for that process to be gone too. */
async function interrupt(args: string[], pidFile: string, signal: NodeJS.Signals, env = {}) {
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const ended = Promise.all([once(child, "close"), text(child.stderr)]);
  const pid = () => (existsSync(pidFile) ? Number(readFileSync(pidFile, "utf8")) : 0);
  await expect.poll(pid, { timeout: 100_000 }).toBeGreaterThan(0);
  child.kill(signal);
  const [[code], stderr] = await ended;
  const status = () => (existsSync(`/proc/${pid()}`) ? readFileSync(`/proc/${pid()}/stat`, "utf8") : ") Z");
  await expect.poll(status, { timeout: 20_000 }).toContain(") Z");
  return [code, stderr.trim().split("\n").at(-1)];
}

test("Ctrl-C ends a check and its tests, and leaves no files", async () => {
  const [pidFile, TMPDIR] = [join(tempDir(), "pid"), tempDir()];
  const base = { ".sentinel.yaml": `test_command: echo $$ > ${pidFile}; sleep 600\n`, "a.py": "a = 1\n" };
  const { dir } = tempRepo({ base, head: { "a.py": "a = 2\n" } });
  const result = await interrupt([BINARY, "check", dir, "--base", "HEAD^"], pidFile, "SIGINT", { TMPDIR });
  expect([...result, readdirSync(TMPDIR)]).toEqual([2, "sentinel: Interrupted.", []]);
});

test("a signal ends a command that never yields, with its processes and its folder", async () => {
  const [pidFile, folder] = [join(tempDir(), "pid"), tempDir({ ".env": "A=1" })];
  const dir = tempDir({
    "busy.mjs": `
      import { spawn } from "node:child_process";
      import { isMainThread } from "node:worker_threads";
      import { onStop, supervise } from "${pathToFileURL(packagePath("dist/cli/terminal/supervisor.js"))}";
      import { removeIfForced } from "${pathToFileURL(packagePath("dist/local/forced-stop.js"))}";
      if (isMainThread) supervise(new URL(import.meta.url), { stdin: false });
      else {
        onStop(() => {});
        removeIfForced("${folder}");
        spawn("sh", ["-c", "sleep 600 & echo $! > ${pidFile}; wait"], { detached: true });
        /^(a+)+$/.test("a".repeat(99) + "b");
      }`,
  });
  const result = await interrupt([join(dir, "busy.mjs")], pidFile, "SIGTERM");
  expect([...result, existsSync(folder)]).toEqual([2, "sentinel: Interrupted.", false]);
});
