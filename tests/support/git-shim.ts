import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { vi } from "vitest";
import { tempDir } from "./repo.ts";

/** Puts a `git` first on the PATH that runs the shell code `before`, then git. Returns what lists its calls so far. */
export function gitShim(before = "") {
  const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const dir = tempDir({
    calls: "",
    git: `#!/bin/sh\necho "$*" >> "\${0%/git}/calls"\n${before}\nexec "${git}" "$@"\n`,
  });
  chmodSync(join(dir, "git"), 0o755);
  vi.stubEnv("PATH", `${dir}${delimiter}${process.env.PATH}`);
  return () => readFileSync(join(dir, "calls"), "utf8").split("\n").slice(0, -1);
}
