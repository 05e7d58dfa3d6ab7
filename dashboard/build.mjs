// Builds one script and one style sheet, which serve both the gateway's pages and `check --format html`.
import { cpSync } from "node:fs";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

// A test runner sets this to "test", which would bundle React's development build.
process.env.NODE_ENV = "production";
const { build } = await import("vite");

await build({
  root: here("."),
  configFile: false,
  logLevel: "warn",
  build: {
    outDir: here("../dist/dashboard"),
    emptyOutDir: true,
    assetsInlineLimit: Number.POSITIVE_INFINITY,
    modulePreload: false,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 800,
    license: { fileName: "licenses/libraries.md" },
    rolldownOptions: {
      experimental: { lazyBarrel: true },
      checks: { moduleLevelDirective: false },
      output: { entryFileNames: "assets/app.js", assetFileNames: "assets/app[extname]" },
    },
  },
});
cpSync(here("../node_modules/@fontsource-variable/inter/LICENSE"), here("../dist/dashboard/licenses/inter.txt"));
