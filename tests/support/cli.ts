import { spawn } from "node:child_process";
import { packagePath } from "../../src/config/package.ts";

export const BINARY = packagePath("dist/cli/main.js");

/** Runs the built binary as a user would. */
export function sentinel(args: string[], { cwd, env }: { cwd?: string; env?: NodeJS.ProcessEnv } = {}) {
  return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve, reject) => {
    const child = spawn(process.execPath, [BINARY, ...args], { cwd, env: { ...process.env, ...env } });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
    }
    child.stdin.end();
    child.on("error", reject).on("close", (code) => resolve({ code, ...output }));
  });
}
