import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { open, writeFile } from "node:fs/promises";
import { availableParallelism, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import pLimit from "p-limit";
import type { ToolManifest } from "../../../contracts/registry/tools.ts";
import { findProgram } from "../../../executors/toolchain.ts";
import { managedFiles } from "../../../executors/version-managers.ts";
import { startRemoving } from "../../../git/temporary/removal.ts";
import type { Registry } from "../registry.ts";
import { type Invocation, MAX_REPLY_BYTES, type Reply, readReply, timedOut } from "./reply.ts";

const MEMORY_BYTES = 2 * 1024 ** 3;
const PRINTED_LENGTH = 2000;
/** A job has no standard input, and only the end of its output is kept. `head` ends a command that never stops. */
const THROUGH_FILES = `input=$1 output=$2; shift 2
exit "$({ { "$@" <"$input" 3>&-; echo $? >&3; } | head -c ${MAX_REPLY_BYTES + 1} >"$output"; } 3>&1)"`;

const inTurn = pLimit(Math.max(availableParallelism(), 2));

/** The analysers of the shipped adapters. A tool cannot name others: each opens more of the server's disk to it. */
const ANALYSERS = ["bandit", "ruff", "gitleaks"];

/** Where a version manager has put the analyser that this tool adapts. */
function managedAnalysers({ files = {} }: ToolManifest): string[] {
  const programs = ANALYSERS.filter((name) => `${name}.mjs` in files).flatMap((name) => findProgram(name) ?? []);
  return programs.filter((path) => managedFiles(path).length > 0);
}

async function runIn(folder: string, registry: Registry, manifest: ToolManifest, call: Invocation): Promise<Reply> {
  const [cwd, input, output] = [join(folder, "tool"), join(folder, "input"), join(folder, "output")];
  mkdirSync(cwd);
  for (const [name, text] of Object.entries(manifest.files ?? {})) {
    writeFileSync(join(cwd, name), text, { mode: 0o755 });
  }
  await writeFile(input, call.input);
  // Opened first, so that nothing which the command puts in its place is followed.
  const written = await open(output, "w+");
  try {
    const programs = registry.config.program_folders.filter((path) => existsSync(path));
    const managed = managedAnalysers(manifest);
    const outcome = await (await registry.sandbox()).run({
      command: ["sh", "-c", THROUGH_FILES, "sh", input, output, ...(manifest.command ?? [])],
      cwd,
      path: { first: [], last: [...programs.map((path) => join(path, "bin")), ...managed.map(dirname)] },
      readable: [cwd, input, ...programs, ...managed.flatMap(managedFiles)],
      writable: [output],
      memoryBytes: MEMORY_BYTES,
      timeoutMs: call.timeoutMs,
      signal: call.signal,
    });
    if (outcome.timedOut) return timedOut(call);
    const reply = await readReply(written.createReadStream({ start: 0, autoClose: false }));
    if (reply.kind === "too_long" || outcome.exitCode === 0) return reply;
    const reason = outcome.exitCode === null ? "was killed" : `exited with status ${outcome.exitCode}`;
    return { kind: "failed", reason, printed: outcome.output.slice(-PRINTED_LENGTH).trim() };
  } finally {
    await written.close();
  }
}

/** Runs the command in the sandbox, with no network. Its time counts from when its turn comes. */
export function runCommand(registry: Registry, manifest: ToolManifest, call: Invocation): Promise<Reply> {
  return inTurn(async () => {
    const folder = mkdtempSync(join(tmpdir(), "sentinel-tool-"));
    return runIn(folder, registry, manifest, call).finally(() => startRemoving(folder));
  });
}
