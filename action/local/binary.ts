import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { log, variable } from "../runner.ts";
import { type Exit, runLogged } from "./process.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const BINARY = join(ROOT, "dist/cli/main.js");
const BUILD_STEPS = [
  ["npm", "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"],
  [process.execPath, "scripts/build.mjs"],
];

export type Sentinel = (...args: string[]) => Promise<Exit>;

/** Builds the binary from the checkout that the Action came in, so the two are always of one version. */
export async function sentinelBinary(cacheDir: string): Promise<Sentinel> {
  for (const step of existsSync(BINARY) ? [] : BUILD_STEPS) {
    log(`Building Sentinel: ${step.join(" ")}`);
    const { code, lastLine } = await runLogged(step, ROOT);
    if (code !== 0) throw new Error(`Could not build Sentinel. ${lastLine}`);
  }
  return (...args) =>
    runLogged([process.execPath, BINARY, ...args], variable("GITHUB_WORKSPACE"), { SENTINEL_CACHE_DIR: cacheDir });
}
