import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";

export default defineConfig(({ mode }) => {
  const tier = (name: string, more: TestProjectInlineConfiguration["test"]): TestProjectInlineConfiguration => ({
    test: {
      name,
      include: [`tests/${name}/**/*.test.ts`, ...(mode === "all" ? [`tests/${name}/**/*.long.ts`] : [])],
      setupFiles: ["tests/support/environment.ts"],
      // Tests start real git, databases and runners. These limits only catch a hang.
      testTimeout: 120_000,
      hookTimeout: 120_000,
      // Loading the graph and the grammars anew for each file would take a quarter of the run.
      isolate: false,
      unstubEnvs: true,
      execArgv: ["--expose-gc"],
      ...more,
    },
  });
  const withServer = { globalSetup: ["tests/support/shared-server.ts"] };
  return {
    test: {
      globalSetup: ["tests/support/build.ts"],
      maxWorkers: "100%",
      projects: [tier("unit", {}), tier("integration", withServer), tier("system", withServer)],
    },
  };
});
