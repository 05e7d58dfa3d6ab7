// Replaces the binary with a bundle. A check otherwise spends more time finding and opening some 1,500 modules than
// doing its work. The rest of dist/ stays as it is, for worker threads and for the library.
import { readFileSync } from "node:fs";
import { build } from "rolldown";
import { validatorsModule } from "./validators.mjs";

const BUNDLED = /^(@langchain\/|(ajv|ajv-formats|typebox|yaml|commander|picomatch|p-limit|p-retry|semver|smol-toml)$)/;
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const installed = Object.keys(dependencies).filter((name) => !BUNDLED.test(name));

await build({
  input: "src/cli/main.ts",
  platform: "node",
  external: installed.map((name) => new RegExp(`^${name}(/|$)`)),
  plugins: [
    { name: "validators", load: { filter: { id: /contracts.common.precompiled\.ts$/ }, handler: validatorsModule } },
  ],
  // Two folders deep, as config/package.ts expects to be.
  output: {
    dir: "dist",
    entryFileNames: "cli/main.js",
    chunkFileNames: "bundle/[name]-[hash].js",
    minify: { compress: false, mangle: false },
  },
  checks: { pluginTimings: false },
});
