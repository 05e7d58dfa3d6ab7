// npm runs this after an install from a checkout or a git URL. Where it has left out the packages that the build needs,
// they are fetched first.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

if (!existsSync("node_modules/typescript")) {
  // In a global install from git, npm builds in the very folder that it is unpacking into (npm/cli#8440).
  if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === "true") {
    console.error(
      'This npm cannot install globally from git. Run: npm install --global "$(npm pack --silent URL | tail -1)"',
    );
    process.exit(1);
  }
  execSync("npm ci --global=false --prefix . --include=dev --ignore-scripts", { stdio: ["ignore", 2, 2] });
}
await import("./build.mjs");
