import { basename, delimiter, dirname } from "node:path";
import { expect, vi } from "vitest";
import { readManifest } from "../../../../src/cli/gateway/tool/manifest.ts";
import { findProgram } from "../../../../src/executors/toolchain.ts";
import { managedFiles } from "../../../../src/executors/version-managers.ts";
import { pushed, sharedRegistry } from "../../../support/registry/support.ts";

/** A registry that can run these programs. Returns what pushes one's adapter and has it review some files. */
export function adapterReviews(...programs: string[]) {
  // What a version manager installed is found with no setting.
  const elsewhere = programs.flatMap((name) => findProgram(name) ?? []).filter((path) => !managedFiles(path).length);
  const program_folders = elsewhere.map((path) => dirname(dirname(path)));
  const { served } = sharedRegistry({ settings: { program_folders } });
  return async (name: string, files: Record<string, string>) => {
    // Where the machine has a version manager, its own shims come first, as in a user's shell.
    const shims = process.env.PATH!.split(delimiter).filter((folder) => basename(folder) === "shims");
    vi.stubEnv("PATH", [...shims, process.env.PATH].join(delimiter));
    expect((await pushed(served.admin, readManifest(name))).reliability).toBeGreaterThan(0.9);
    const input = { files: Object.entries(files).map(([path, text]) => ({ path, text })) };
    return (await served.admin.post("/tools/call", { name, input })).output;
  };
}
