// Replaces the binary with a bundle. A check otherwise spends more time finding and opening some 1,500 modules than
// doing its work. The rest of dist/ stays as it is, for worker threads and for the library.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { build } from "rolldown";
import { validatorsModule } from "./validators.mjs";

const BUNDLED = /^(@langchain\/|(ajv|ajv-formats|typebox|yaml|commander|picomatch|p-limit|p-retry|semver|smol-toml)$)/;
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const installed = Object.keys(dependencies).filter((name) => !BUNDLED.test(name));

/** These commands run from a second bundle, whose bytecode is kept: see src/local/compiled-code.ts. */
const COMPILED = ["check", "audit"];
const [MAIN, PROGRAM, COMMANDS] = ["main.ts", "program.ts", "commands"].map((name) => resolve("src/cli", name));
const source = (path) => JSON.stringify(resolve("src", path));

const CHOOSER = "\0chooser";
const chooser = {
  name: "chooser",
  resolveId: {
    filter: { id: /^\.\/program\.ts$/ },
    handler: (_, importer) => (importer === MAIN ? CHOOSER : null),
  },
  load: {
    filter: { id: /^\0chooser$/ },
    handler: () => `
      import { packagePath } from ${source("config/package.ts")};
      import { loadScripts } from ${source("local/compiled-code.ts")};
      export async function runProgram() {
        if (!${JSON.stringify(COMPILED)}.includes(process.argv[2])) {
          return (await import(${JSON.stringify(PROGRAM)})).runProgram();
        }
        const scripts = loadScripts(packagePath("dist/compiled/program.cjs"));
        await scripts.exports.runProgram();
        // A mistaken flag or a look at the help has run too little to be worth keeping.
        if (process.exitCode !== 2 && !process.argv.some((word) => word === "--help" || word === "-h")) scripts.keep();
      }`,
  },
};

/** Every command is declared in the second bundle too, but what the others would load is left out. */
const withoutOtherCommands = {
  name: "without-other-commands",
  resolveId: {
    filter: { id: /^\.\.\// },
    handler(id, importer, { kind }) {
      const isOther = dirname(importer) === COMMANDS && !COMPILED.includes(basename(importer, ".ts"));
      return isOther && kind === "dynamic-import" ? { id, external: true } : null;
    },
  },
};

const validators = validatorsModule();
const bundle = (input, plugin, output) =>
  build({
    input,
    platform: "node",
    external: installed.map((name) => new RegExp(`^${name}(/|$)`)),
    plugins: [
      { name: "validators", load: { filter: { id: /contracts.common.precompiled\.ts$/ }, handler: () => validators } },
      plugin,
    ],
    // Every file lies two folders deep, as config/package.ts expects to be.
    output: { dir: "dist", minify: { compress: false, mangle: false }, ...output },
    checks: { pluginTimings: false, ineffectiveDynamicImport: false },
  });

await bundle(MAIN, chooser, { entryFileNames: "cli/main.js", chunkFileNames: "bundle/[name]-[hash].js" });
await bundle(PROGRAM, withoutOtherCommands, {
  format: "cjs",
  strict: true,
  dynamicImportInCjs: false,
  entryFileNames: "compiled/program.cjs",
  chunkFileNames: "compiled/[name]-[hash].cjs",
});
writeFileSync("dist/compiled/.npmignore", "*.bytecode*\n");
