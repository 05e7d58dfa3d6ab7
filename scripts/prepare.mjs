// npm runs this after an install from a checkout or a git URL. A global install from git leaves out the packages that
// the build needs, so they are fetched first.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

if (!existsSync("node_modules/typescript")) {
  execSync("npm ci --global=false --prefix . --include=dev --ignore-scripts", { stdio: ["ignore", 2, 2] });
}
await import("./build.mjs");
