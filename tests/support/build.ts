import { execFileSync } from "node:child_process";

/** Grammars, worker threads and the binary are loaded from `dist/`. `SKIP_BUILD=1` reuses the last build. */
export default function build() {
  if (!process.env.SKIP_BUILD) execFileSync(process.execPath, ["scripts/build.mjs"], { stdio: "inherit" });
}
