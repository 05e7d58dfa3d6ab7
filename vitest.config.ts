import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    include: ["tests/**/*.test.ts", ...(mode === "all" ? ["tests/**/*.long.ts"] : [])],
    globalSetup: ["tests/support/build.ts", "tests/support/shared-server.ts"],
    setupFiles: ["tests/support/environment.ts"],
    // Tests start real git, databases and runners. These limits only catch a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
    // Loading the graph and the grammars anew for each file would take a quarter of the run.
    isolate: false,
    unstubEnvs: true,
    execArgv: ["--expose-gc"],
  },
}));
